package dev.gale.bench.engine;

import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gale in several processes: a new {@code gale cluster} for each topology, so fresh JVMs. */
public record GaleCluster(Checkout checkout, List<String> javaOptions, int taskManagers)
    implements Engine {
  /** The first command may have to build Gale. */
  private static final Duration LIMIT = Duration.ofMinutes(10);

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.GALE);
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    Started cluster = new Started(directory);
    try {
      String flags =
          String.join(" ", javaOptions)
              + " "
              + System.getenv().getOrDefault(GaleEngine.JAVA_OPTIONS, "");
      run(
          "gale-cluster-start",
          directory,
          List.of(
              "cluster",
              "start",
              "--taskmanagers=" + taskManagers,
              "--port=0",
              "--flink-port=0",
              "-Denv.java.opts.taskmanager=" + flags.strip()));
      run("gale-jar", directory, GaleEngine.arguments("jar", submission, settings));
      return cluster;
    } catch (IOException | InterruptedException | RuntimeException e) {
      cluster.kill();
      throw e;
    }
  }

  /** Runs a command of Gale against the cluster in {@code directory}. */
  public void run(String name, Path directory, List<String> arguments)
      throws IOException, InterruptedException {
    try (ChildProcess process = ChildProcess.start(name, gale(directory, arguments), directory)) {
      process.awaitSuccess(LIMIT);
    }
  }

  private ProcessBuilder gale(Path directory, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(checkout.galeCommand().toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("GALE_DIR", directory.toString());
    builder.environment().remove(GaleEngine.JAVA_OPTIONS);
    builder.environment().remove("STORM_CONF_DIR");
    return builder;
  }

  @Override
  public void close() {}

  /** The cluster's processes are not the harness's children, so only Gale can stop them. */
  private final class Started implements RunningTopology {
    private final Path directory;
    private final Thread onExit = new Thread(this::stop, "stop-gale-cluster");

    Started(Path directory) {
      this.directory = directory;
      Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** The cluster starts a dead process again, which the output check sees as a restart. */
    @Override
    public void requireAlive() {}

    @Override
    public void kill() {
      stop();
      Runtime.getRuntime().removeShutdownHook(onExit);
    }

    private void stop() {
      Path output = directory.resolve("gale-cluster-stop.out");
      ProcessBuilder stop = gale(directory, List.of("cluster", "stop"));
      try {
        Process process = stop.redirectErrorStream(true).redirectOutput(output.toFile()).start();
        if (process.onExit().join().exitValue() != 0) {
          throw new BenchmarkException("Gale's cluster did not stop; see " + output);
        }
      } catch (IOException e) {
        throw new BenchmarkException("Cannot stop Gale's cluster in " + directory, e);
      }
    }
  }
}
