package dev.gale.cli.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TopologyCommands;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.cli.launcher.StormSide;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The cluster's topologies, as a restart reaches them through a server. */
record ServedTopologies(ClusterDirectory directory, ClusterPlan plan, Consumer<String> progress) {
  private static final Duration WORKERS_LIMIT = Duration.ofMinutes(3);
  private static final Set<Health> WITHOUT_WORKERS =
      EnumSet.of(Health.STARTING, Health.SHORT_OF_WORKERS, Health.UNKNOWN);

  /** One that was short of workers before may stay so, and must not hold up the rest for ever. */
  void awaitWorkers() throws IOException {
    var unused = withServer(this::awaitWorkers);
  }

  /** Each gets a new job, on the server's Gale and with its storm.yaml. */
  void renewAll() throws IOException {
    List<String> failures =
        withServer(
            server ->
                awaitWorkers(server).stream()
                    .flatMap(name -> renew(server, name).stream())
                    .toList());
    if (!failures.isEmpty()) {
      throw new RefusedException(
          "The daemons have restarted, but these topologies keep their earlier Gale and settings:\n"
              + String.join("\n", failures));
    }
  }

  private Optional<String> renew(TopologyCommands server, String name) {
    progress.accept("Restarting " + name);
    try {
      server.renew(name);
      return Optional.empty();
    } catch (ClusterException | RefusedException e) {
      return Optional.of(name + ": " + e.getMessage());
    }
  }

  private Set<String> awaitWorkers(TopologyCommands server) {
    Deadline deadline = Deadline.after(WORKERS_LIMIT, "the topologies' workers");
    while (true) {
      Map<String, Verdict> verdicts = server.verdicts();
      if (deadline.hasPassed()
          || verdicts.values().stream().map(Verdict::health).noneMatch(WITHOUT_WORKERS::contains)) {
        return verdicts.keySet();
      }
      deadline.pause();
    }
  }

  private <T> T withServer(Function<TopologyCommands, T> use) throws IOException {
    return StormSide.ask(
        plan.wayToServer(directory),
        storm -> {
          try (Connection server = storm.connectToServer()) {
            return use.apply(server.topologies());
          }
        });
  }
}
