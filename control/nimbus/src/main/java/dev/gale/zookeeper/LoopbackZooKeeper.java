package dev.gale.zookeeper;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.shade.org.apache.zookeeper.server.DatadirCleanupManager;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.shade.org.apache.zookeeper.server.persistence.FilePadding;

/** Storm's own ZooKeeper server, in this JVM and for this machine only. */
public final class LoopbackZooKeeper implements AutoCloseable {
  private static final int TICK_MILLIS = 1000;
  private static final int MAX_SESSION_MILLIS = 600_000;
  private static final int LOG_PADDING_BYTES = 1 << 20;
  private static final int SNAPSHOTS_KEPT = 3;
  private static final int PURGE_HOURS = 1;
  private static final int ANY_NUMBER_OF_CLIENTS = 0;

  private final NIOServerCnxnFactory connections = new NIOServerCnxnFactory();
  private final ZooKeeperServer server;
  private final DatadirCleanupManager purge;

  private LoopbackZooKeeper(File data) throws IOException {
    server = new ZooKeeperServer(data, data, TICK_MILLIS);
    server.setMaxSessionTimeout(MAX_SESSION_MILLIS);
    purge = new DatadirCleanupManager(data, data, SNAPSHOTS_KEPT, PURGE_HOURS);
  }

  /** Serves what {@code dataDir} holds. Port 0 takes a free one. */
  public static LoopbackZooKeeper start(Path dataDir, int port) throws IOException {
    FilePadding.setPreallocSize(LOG_PADDING_BYTES);
    LoopbackZooKeeper zooKeeper = new LoopbackZooKeeper(Files.createDirectories(dataDir).toFile());
    try {
      zooKeeper.connections.configure(addressOf(port), ANY_NUMBER_OF_CLIENTS);
      zooKeeper.connections.startup(zooKeeper.server);
      zooKeeper.purge.start();
      return zooKeeper;
    } catch (InterruptedException e) {
      zooKeeper.close();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("ZooKeeper was starting");
    } catch (IOException | RuntimeException e) {
      zooKeeper.close();
      throw e;
    }
  }

  static InetSocketAddress addressOf(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** The settings that lead Storm's classes to a ZooKeeper on this machine. */
  static Map<String, Object> settingsOf(int port) {
    return Map.of(
        Config.STORM_ZOOKEEPER_SERVERS,
        List.of(InetAddress.getLoopbackAddress().getHostAddress()),
        Config.STORM_ZOOKEEPER_PORT,
        port);
  }

  public int port() {
    return connections.getLocalPort();
  }

  public Map<String, Object> settings() {
    return settingsOf(port());
  }

  @Override
  public void close() throws IOException {
    purge.shutdown();
    connections.shutdown();
    server.getTxnLogFactory().close();
  }
}
