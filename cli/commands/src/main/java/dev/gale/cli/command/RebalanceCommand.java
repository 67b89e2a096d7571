package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TopologyCommands.Rebalance;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rebalance",
    description = "Restarts a topology with other workers, executors or settings.",
    footer = {
      "  gale rebalance clicks -n 4 -e split=8 -w 10",
      "  gale rebalance clicks -t '{\"topology.max.spout.pending\": 500}'"
    })
public final class RebalanceCommand extends RemoteCommand {

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(
      names = {"-w", "--wait-time-secs", "--wait"},
      paramLabel = "SECONDS",
      description = "How long it stays deactivated first. Default: its message timeout.")
  @Nullable Integer waitSeconds;

  @Option(
      names = {"-n", "--num-workers"},
      paramLabel = "N",
      description = "The number of workers.")
  @Nullable Integer workers;

  @Option(
      names = {"-e", "--executor"},
      paramLabel = "COMPONENT=N",
      description = "The executors of a component, up to its number of tasks.")
  List<String> executors = new ArrayList<>();

  @Option(
      names = {"-r", "--resources"},
      paramLabel = "JSON",
      description = "Resource amounts, by component and resource.")
  @Nullable String resources;

  @Option(
      names = {"-t", "--topology-conf"},
      paramLabel = "JSON",
      description = "Settings to change. -c adds to them.")
  @Nullable String conf;

  private final Map<String, Integer> executorsByComponent = new LinkedHashMap<>();

  @Override
  void validate() {
    requireAtLeast(0, "-w", waitSeconds);
    requireAtLeast(1, "-n", workers);
    if (conf != null && !conf.strip().startsWith("{")) {
      throw usage("Here -t takes settings as a JSON object. To choose a target, write --target.");
    }
    for (String executor : executors) {
      if (!executor.matches(".+=[1-9]\\d{0,8}")) {
        throw usage("-e " + executor + ": expected COMPONENT=N, with N of 1 or more.");
      }
      int equals = executor.lastIndexOf('='); // A component's id may contain '=' too.
      executorsByComponent.put(
          executor.substring(0, equals), Integer.valueOf(executor.substring(equals + 1)));
    }
  }

  @Override
  void run(Connection cluster) {
    cluster
        .topologies()
        .rebalance(
            name, new Rebalance(waitSeconds, workers, executorsByComponent, resources, conf));
  }
}
