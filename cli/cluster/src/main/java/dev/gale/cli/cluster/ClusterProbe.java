package dev.gale.cli.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.cli.cluster.machines.ZooKeeperProbe;
import dev.gale.flink.rest.RestApi;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;

/**
 * Asks the leading JobManager, and the port of this machine's server.
 *
 * @param taskManagers those that should have joined, by Flink's ids
 */
record ClusterProbe(ClusterPlan plan, List<String> taskManagers, RestApi flink) {
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(4);

  record Load(int topologies, int taskManagers, int slots, int freeSlots) {}

  ClusterProbe(ClusterPlan plan, List<String> taskManagers) {
    this(plan, taskManagers, plan.flinkAddress().api());
  }

  boolean takesSubmissions() {
    return joined().filter(ids -> ids.containsAll(taskManagers)).isPresent()
        && (!plan.runsMaster() || serverListens());
  }

  /** False only for a machine whose own ZooKeeper does not serve. */
  static boolean isZooKeeperInQuorum(ClusterPlan plan) {
    ClusterPlan.Among among = plan.among();
    return among == null
        || !among.membership().runsZooKeeper()
        || new ZooKeeperProbe(plan.host(), plan.ports().zooKeeper(), among.zooKeeperProperties())
            .isInQuorum();
  }

  /** The ids of the whole cluster's TaskManagers. Empty while Flink does not answer. */
  Optional<List<String>> joined() {
    return get("/taskmanagers").map(answer -> answer.findValuesAsText("id"));
  }

  Optional<Load> load() {
    return get("/overview")
        .map(
            overview ->
                new Load(
                    overview.path("jobs-running").asInt(),
                    overview.path("taskmanagers").asInt(),
                    overview.path("slots-total").asInt(),
                    overview.path("slots-available").asInt()));
  }

  private Optional<JsonNode> get(String path) {
    try {
      return Optional.of(flink.get(path, ANSWER_LIMIT));
    } catch (ClusterException away) {
      return Optional.empty();
    }
  }

  private boolean serverListens() {
    try (Socket socket = new Socket(plan.host(), plan.ports().server())) {
      return socket.isConnected();
    } catch (IOException away) {
      return false;
    }
  }
}
