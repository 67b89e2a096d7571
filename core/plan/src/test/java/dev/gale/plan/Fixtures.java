package dev.gale.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;

/** Topologies, jars and options that many tests need. */
public final class Fixtures {
  private Fixtures() {}

  /** The spout "words" and the bolt "count", which has 4 tasks in 2 executors. */
  public static StormTopology wordCount() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("count", new TestWordCounter(), 2).setNumTasks(4).shuffleGrouping("words");
    return builder.createTopology();
  }

  public static KillOptions after(int seconds) {
    KillOptions options = new KillOptions();
    options.set_wait_secs(seconds);
    return options;
  }

  public static byte[] zipOf(String entry, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      ZipEntry file = new ZipEntry(entry);
      file.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0)); // The same bytes on every run.
      zip.putNextEntry(file);
      zip.write(content);
    }
    return bytes.toByteArray();
  }

  public static byte[] jarOf(String content) throws IOException {
    return zipOf("content", content.getBytes(UTF_8));
  }

  public static void createBlob(Nimbus.Iface nimbus, String key, byte[] content) throws TException {
    String session = nimbus.beginCreateBlob(key, new SettableBlobMeta(List.of()));
    nimbus.uploadBlobChunk(session, ByteBuffer.wrap(content));
    nimbus.finishBlobUpload(session);
  }
}
