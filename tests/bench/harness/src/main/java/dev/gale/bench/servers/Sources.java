package dev.gale.bench.servers;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.process.ChildProcess;
import dev.gale.bench.topology.Setting;
import dev.gale.bench.topology.Topic;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;
import org.apache.commons.io.FileUtils;

/** Kafka and Redis, filled for the cases that read them. They start when the first one is due. */
public final class Sources implements AutoCloseable {
  private static final Duration FILL_LIMIT = Duration.ofMinutes(10);

  private final Checkout checkout;
  private final Path folder;
  private final Deque<Server> lastFirst = new ArrayDeque<>();
  private final Set<Topic> filled = EnumSet.noneOf(Topic.class);
  private String broker = Setting.ANY.broker();
  private int redisPort;

  public Sources(Checkout checkout) {
    this.checkout = checkout;
    folder = checkout.scratch().resolve("sources");
  }

  public void fill(Topic topic) throws IOException, InterruptedException {
    if (lastFirst.isEmpty()) {
      Files.createDirectories(folder);
      int zooKeeperPort = portOf(KafkaProcesses.startZooKeeper(checkout, folder));
      broker =
          Server.HOST + ":" + portOf(KafkaProcesses.startBroker(checkout, zooKeeperPort, folder));
    }
    if (topic == Topic.AD_EVENTS && redisPort == 0) {
      redisPort =
          portOf(
              Server.fromSystem(
                  checkout, "redis", Files.createDirectories(folder.resolve("redis")), folder));
    }
    if (filled.add(topic)) {
      String jars =
          checkout.topologiesJar() + File.pathSeparator + checkout.stormJars().resolve("*");
      ProcessBuilder java =
          new ProcessBuilder(
              ChildProcess.JAVA,
              "-XX:+UseParallelGC",
              "-cp",
              jars,
              Topic.class.getName(),
              topic.name(),
              broker,
              Integer.toString(redisPort));
      try (ChildProcess filler = ChildProcess.start("fill-" + topic, java, folder)) {
        filler.awaitSuccess(FILL_LIMIT);
      }
    }
  }

  private int portOf(Server started) throws IOException, InterruptedException {
    lastFirst.push(started);
    started.awaitPort();
    return started.port();
  }

  public String broker() {
    return broker;
  }

  public int redisPort() {
    return redisPort;
  }

  /** Also deletes the topics, which take gigabytes. */
  @Override
  public void close() throws IOException {
    lastFirst.forEach(Server::close);
    FileUtils.deleteDirectory(folder.resolve("kafka").toFile());
  }
}
