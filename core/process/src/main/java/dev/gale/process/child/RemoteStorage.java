package dev.gale.process.child;

import dev.gale.bridge.Storage;
import dev.gale.process.protocol.BodyReader;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Calls;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads the cluster's storage through the TaskManager, which has Flink's file systems. */
record RemoteStorage(Calls calls, Consumer<Message> sender) implements Storage {
  @Override
  public InputStream read(String path) throws IOException {
    BodyReader opened = call(Kind.OPEN_FILE, new BodyWriter().text(path));
    if (!opened.hasMore()) {
      throw new FileNotFoundException(path);
    }
    long handle = opened.number();
    return new InputStream() {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        byte[] part = call(Kind.READ_FILE, new BodyWriter().number(handle).number(length)).bytes();
        System.arraycopy(part, 0, target, offset, part.length);
        return part.length == 0 && length > 0 ? -1 : part.length;
      }

      @Override
      public void close() {
        sender.accept(new Message(Kind.FORGET, handle));
      }
    };
  }

  @Override
  public List<String> list(String folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (BodyReader reply = call(Kind.LIST_FILES, new BodyWriter().text(folder));
        reply.hasMore(); ) {
      names.add(reply.text());
    }
    return names;
  }

  @Override
  public void write(String path, InputStream content) throws IOException {
    throw new IOException("A worker may not write " + path);
  }

  @Override
  public void delete(String path) throws IOException {
    throw new IOException("A worker may not delete " + path);
  }

  private BodyReader call(Kind kind, BodyWriter body) throws IOException {
    try {
      return calls.call(kind, body);
    } catch (Calls.FailedException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
