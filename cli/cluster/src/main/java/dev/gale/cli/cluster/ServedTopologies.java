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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The cluster's topologies, as a restart reaches them through a server. */
record ServedTopologies(ClusterDirectory directory, ClusterPlan plan, Consumer<String> progress) {
  private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(5);

  /** The names of those that are not down. None if the server cannot tell. */
  Set<String> working() throws IOException {
    try {
      return withServer(
          server ->
              server.verdicts().entrySet().stream()
                  .filter(topology -> isWorking(topology.getValue()))
                  .map(Map.Entry::getKey)
                  .collect(Collectors.toSet()));
    } catch (ClusterException | RefusedException e) {
      progress.accept("Cannot tell which topologies work. " + e.getMessage());
      return Set.of();
    }
  }

  /** Throws unless these work again, so that a fault goes no further. */
  void awaitWorking(Set<String> names) throws IOException {
    var unused = withServer(server -> awaitWorking(server, names));
  }

  /** Each gets a new job, on the server's Gale and with its storm.yaml. */
  void renewAll(Set<String> working) throws IOException {
    List<String> failures =
        withServer(
            server ->
                awaitWorking(server, working).stream()
                    .flatMap(name -> renew(server, name, working.contains(name)).stream())
                    .toList());
    if (!failures.isEmpty()) {
      throw new RefusedException(
          "The daemons have restarted, but these topologies keep their earlier Gale and settings:\n"
              + String.join("\n", failures));
    }
  }

  private Optional<String> renew(TopologyCommands server, String name, boolean mustWork) {
    progress.accept("Restarting " + name);
    try {
      server.renew(name);
    } catch (ClusterException | RefusedException e) {
      return Optional.of(name + ": " + e.getMessage());
    }
    if (mustWork) {
      awaitWorking(server, Set.of(name));
    }
    return Optional.empty();
  }

  /** Returns the names of all topologies. */
  private static Set<String> awaitWorking(TopologyCommands server, Set<String> names) {
    for (Deadline deadline = Deadline.after(RECOVERY_LIMIT, "the topologies"); ; deadline.pause()) {
      Map<String, Verdict> verdicts = server.verdicts();
      List<String> faults =
          verdicts.entrySet().stream()
              .filter(each -> names.contains(each.getKey()) && !isWorking(each.getValue()))
              .map(each -> each.getKey() + " is " + each.getValue().toLine())
              .toList();
      if (faults.isEmpty()) {
        return verdicts.keySet();
      }
      if (deadline.hasPassed()) {
        throw new RefusedException(
            "The restart has stopped here, as these worked before it. Mend the cause, and restart again.\n"
                + String.join("\n", faults));
      }
    }
  }

  private static boolean isWorking(Verdict verdict) {
    return !verdict.health().isDown() && verdict.health() != Health.STARTING;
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
