package dev.gale.conformance.engine;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.gale.flink.rest.RestApi;
import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.FileUtils;

/** A session cluster with high availability, from the jars in the folder {@code flink.lib}. */
final class OfficialFlink implements AutoCloseable {
  private static final Path LIB =
      Path.of(System.getProperty("flink.lib", "../servers/official-flink/target/lib"))
          .toAbsolutePath();
  private static final String JOB_MANAGER = "jobmanager";
  private static final int TASK_MANAGERS = 2;

  private final Path directory;
  private final LoopbackZooKeeper zooKeeper;
  private final Map<String, Process> processes = new ConcurrentHashMap<>();
  private final RestApi rest;

  OfficialFlink(Path directory) throws Exception {
    this.directory = Files.createDirectories(directory);
    Runtime.getRuntime().addShutdownHook(new Thread(this::killProcesses));
    zooKeeper = LoopbackZooKeeper.start(directory.resolve("zookeeper"), 0);

    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    rest = new RestApi("http://127.0.0.1:" + port, new Configuration());
    for (String file : List.of("config.yaml", "log4j2.properties")) {
      Files.copy(Path.of("../servers/official-flink", file), directory.resolve(file));
    }
    Files.writeString(
        directory.resolve("config.yaml"),
        """
        rest.port: %d
        high-availability.zookeeper.quorum: 127.0.0.1:%d
        high-availability.storageDir: 'file://%s'
        """
            .formatted(port, zooKeeper.port(), recoveryFolder()),
        StandardOpenOption.APPEND);

    startJobManager();
    for (int i = 0; i < TASK_MANAGERS; i++) {
      start("taskmanager-" + i, "org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    }
    eventually(
        () -> {
          assertThatCode(() -> rest.get("/overview")).doesNotThrowAnyException();
          assertThat(rest.get("/overview").path("taskmanagers").asInt()).isEqualTo(TASK_MANAGERS);
        });
  }

  RestApi rest() {
    return rest;
  }

  Map<String, Object> zooKeeperSettings() {
    return zooKeeper.settings();
  }

  Path recoveryFolder() {
    return directory.resolve("recovery");
  }

  void replaceJobManager() throws IOException {
    processes.get(JOB_MANAGER).destroyForcibly().onExit().join();
    startJobManager();
  }

  private void startJobManager() throws IOException {
    start(JOB_MANAGER, "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
  }

  private void start(String name, String mainClass) throws IOException {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:TieredStopAtLevel=1",
            // Flink's stock configuration opens these, among others.
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED",
            "-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp")),
            "-Dlog.file=./" + name + ".log",
            "-Dlog4j.configurationFile=log4j2.properties",
            "-cp",
            LIB + "/*",
            mainClass,
            "--configDir",
            directory.toString());
    java.directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve(name + ".out").toFile());
    processes.put(name, java.start());
  }

  private void killProcesses() {
    processes.values().forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Override
  public void close() throws IOException {
    killProcesses();
    zooKeeper.close();
    FileUtils.deleteDirectory(directory.resolve("tmp").toFile());
  }
}
