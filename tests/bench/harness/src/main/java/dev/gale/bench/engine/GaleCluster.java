package dev.gale.bench.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Gale in several processes: a new {@code gale cluster} for each topology, so fresh JVMs. */
public record GaleCluster(Checkout checkout, List<String> javaOptions, int taskManagers)
    implements Engine {
  @Override
  public List<Contender> contenders() {
    return List.of(Contender.GALE);
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    GaleDaemons daemons = new GaleDaemons(checkout, directory);
    daemons.start(
        List.of("--taskmanagers=" + taskManagers), GaleDaemons.withUsersFlags(javaOptions));
    try {
      daemons.run("gale-jar", GaleEngine.arguments("jar", submission, settings), directory);
    } catch (IOException | InterruptedException | RuntimeException e) {
      daemons.stop();
      throw e;
    }
    return new RunningTopology() {
      /** The cluster starts a dead process again, which the output check sees as a restart. */
      @Override
      public void requireAlive() {}

      @Override
      public void kill() {
        daemons.stop();
      }
    };
  }

  /** Runs a command of Gale against the cluster in {@code directory}. */
  public void run(String name, Path directory, List<String> arguments)
      throws IOException, InterruptedException {
    new GaleDaemons(checkout, directory).run(name, arguments, directory);
  }

  @Override
  public void close() {}
}
