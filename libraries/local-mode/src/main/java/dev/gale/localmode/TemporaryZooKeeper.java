package dev.gale.localmode;

import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;

/** A ZooKeeper on a free port of loopback, whose data goes when it is closed. */
public class TemporaryZooKeeper implements Closeable {
  private final Path data;
  private final LoopbackZooKeeper server;

  public TemporaryZooKeeper() throws IOException {
    data = Files.createTempDirectory("gale-zookeeper-");
    server = LoopbackZooKeeper.start(data, 0);
  }

  public long getPort() {
    return server.port();
  }

  @Override
  public void close() throws IOException {
    server.close();
    FileUtils.deleteDirectory(data.toFile());
  }
}
