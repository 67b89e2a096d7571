package dev.gale.bench.engine;

import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The {@code gale cluster} of a folder. It is no child of the harness, so only Gale can stop it.
 */
final class GaleDaemons {
  /** The first command may have to build Gale, and one may submit a whole fleet. */
  private static final Duration LIMIT = Duration.ofMinutes(15);

  private final Checkout checkout;
  private final Path directory;
  private final Thread onExit = new Thread(this::runStop, "stop-gale-cluster");

  GaleDaemons(Checkout checkout, Path directory) {
    this.checkout = checkout;
    this.directory = directory;
  }

  /** These flags, and the user's for Gale alone. */
  static String withUsersFlags(List<String> javaOptions) {
    String users = System.getenv().getOrDefault(GaleEngine.JAVA_OPTIONS, "");
    return (String.join(" ", javaOptions) + " " + users).strip();
  }

  /** Starts the cluster on free ports, or leaves nothing running. */
  void start(List<String> options, String taskManagerFlags)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of("cluster", "start", "--port=0", "--flink-port=0"));
    if (!taskManagerFlags.isEmpty()) {
      arguments.add("-Denv.java.opts.taskmanager=" + taskManagerFlags);
    }
    arguments.addAll(options);
    Files.createDirectories(directory);
    Runtime.getRuntime().addShutdownHook(onExit);
    try {
      run("gale-cluster-start", arguments, directory);
    } catch (IOException | InterruptedException | RuntimeException e) {
      stop();
      throw e;
    }
  }

  /** Runs a command against the cluster, and returns its console, which is kept in {@code logs}. */
  String run(String name, List<String> arguments, Path logs)
      throws IOException, InterruptedException {
    try (ChildProcess process = ChildProcess.start(name, gale(arguments), logs)) {
      process.awaitSuccess(LIMIT);
      return process.console();
    }
  }

  /** The kind of each daemon, by process id. */
  Map<Long, String> kinds() throws IOException {
    Map<Long, String> kinds = new HashMap<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(directory.resolve("cluster/pids"), "[!.]*")) {
      for (Path file : files) {
        kinds.put(
            Long.valueOf(Files.readString(file).strip()),
            file.getFileName().toString().replaceFirst("-\\d+$", ""));
      }
    }
    return kinds;
  }

  void stop() {
    runStop();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private void runStop() {
    Path output = directory.resolve("gale-cluster-stop.out");
    ProcessBuilder stop = gale(List.of("cluster", "stop"));
    try {
      Process process = stop.redirectErrorStream(true).redirectOutput(output.toFile()).start();
      if (process.onExit().join().exitValue() != 0) {
        throw new BenchmarkException("Gale's cluster did not stop; see " + output);
      }
    } catch (IOException e) {
      throw new BenchmarkException("Cannot stop Gale's cluster in " + directory, e);
    }
  }

  private ProcessBuilder gale(List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(checkout.galeCommand().toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("GALE_DIR", directory.toString());
    builder.environment().remove(GaleEngine.JAVA_OPTIONS);
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", directory.toString()); // Away from ~/.storm.
    return builder;
  }
}
