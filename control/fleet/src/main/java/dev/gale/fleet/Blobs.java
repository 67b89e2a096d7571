package dev.gale.fleet;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Files on their way to and from a Nimbus, Storm's or Gale's. */
public record Blobs(Nimbus.Iface nimbus) {
  /** A Nimbus takes calls of up to 1 MB. */
  private static final int CHUNK_BYTES = 256 << 10;

  /** Gives an empty chunk at the end. */
  public interface Source {
    ByteBuffer next() throws TException;
  }

  public interface Sink {
    void take(ByteBuffer chunk) throws TException;
  }

  public boolean has(String key) throws TException {
    try {
      nimbus.getBlobMeta(key);
      return true;
    } catch (KeyNotFoundException absent) {
      return false;
    }
  }

  public void download(String key, Path file) throws TException, IOException {
    String session = nimbus.beginBlobDownload(key).get_session();
    receive(() -> nimbus.downloadBlobChunk(session), file);
  }

  public void create(String key, Path file, SettableBlobMeta meta) throws TException, IOException {
    String session = nimbus.beginCreateBlob(key, meta);
    send(file, chunk -> nimbus.uploadBlobChunk(session, chunk));
    nimbus.finishBlobUpload(session);
  }

  public static void receive(Source source, Path file) throws TException, IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      for (ByteBuffer chunk = source.next(); chunk.hasRemaining(); chunk = source.next()) {
        out.write(Utils.toByteArray(chunk));
      }
    }
  }

  public static void send(Path file, Sink sink) throws TException, IOException {
    try (InputStream in = Files.newInputStream(file)) {
      for (byte[] chunk = in.readNBytes(CHUNK_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(CHUNK_BYTES)) {
        sink.take(ByteBuffer.wrap(chunk));
      }
    }
  }
}
