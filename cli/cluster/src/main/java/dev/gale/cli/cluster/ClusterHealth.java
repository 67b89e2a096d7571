package dev.gale.cli.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.health.Verdict;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StormSide;
import dev.gale.flink.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Gets the verdicts on the cluster's topologies, by name. */
record ClusterHealth(ClusterDirectory directory, ClusterPlan plan) {

  /** The server knows the jobs already, and so is quicker. Empty if neither can tell. */
  Map<String, Verdict> ask(boolean doesFlinkAnswer) throws IOException {
    try {
      return askServer();
    } catch (ClusterException | RefusedException e) {
      LoggerFactory.getLogger(ClusterHealth.class).info("The server gives no verdicts", e);
    }
    try {
      return doesFlinkAnswer ? askFlink() : Map.of();
    } catch (ClusterException e) {
      LoggerFactory.getLogger(ClusterHealth.class).info("Flink gives no verdicts", e);
      return Map.of();
    }
  }

  private Map<String, Verdict> askServer() throws IOException {
    return StormSide.ask(
        plan.wayToServer(directory),
        storm -> {
          try (Connection server = storm.connectToServer()) {
            return server.topologies().verdicts();
          }
        });
  }

  private Map<String, Verdict> askFlink() throws IOException {
    Path scratch = GaleDirectory.required().scratch();
    var settings =
        new Target.Settings(Map.of(), Map.of(), null, directory.galeDir(), scratch, line -> {});
    try (Cluster flink = new LocalTarget().connect(settings)) {
      return StormSide.ask(
          new ConfigSources(null, null, List.of(), null), storm -> storm.verdictsOn(flink));
    }
  }
}
