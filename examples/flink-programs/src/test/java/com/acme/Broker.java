package com.acme;

import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real Kafka broker that can run transactions, in a process of its own. */
final class Broker implements AutoCloseable {
  private static final Path JARS = Path.of("../../tests/servers/kafka-broker/target/classpath");

  private final LoopbackZooKeeper zooKeeper;
  private final Process process;
  private final Thread killer;
  final String address;

  Broker(Path folder) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = Loopback.HOST + ":" + free.getLocalPort();
    }
    zooKeeper = LoopbackZooKeeper.start(folder.resolve("zookeeper"), 0);
    String settings =
        """
        listeners=PLAINTEXT://%s
        zookeeper.connect=%s:%d
        zookeeper.session.timeout.ms=120000
        log.dirs=%s
        log.cleaner.enable=false
        offsets.topic.replication.factor=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        """
            .formatted(address, Loopback.HOST, zooKeeper.port(), folder.resolve("kafka"));
    Path file = Files.writeString(folder.resolve("kafka.properties"), settings);
    String java = ProcessHandle.current().info().command().orElseThrow();
    process =
        new ProcessBuilder(
                java,
                "-Xmx400m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Files.readString(JARS),
                "kafka.Kafka",
                file.toString())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/kafka.log").toFile())
            .start();
    killer = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(killer);
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(killer);
    zooKeeper.close();
  }
}
