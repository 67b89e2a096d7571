package dev.gale.web.dashboard;

import com.google.common.collect.EvictingQueue;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Input;
import dev.gale.web.http.Routes;
import java.util.List;
import java.util.Queue;

/** What the dashboard's Logs tab asks for. */
public record LogsApi(Cluster cluster) {
  private static final int LINES = 1000;

  public void addTo(Routes routes) {
    routes.read(
        "/api/gale/topology/{id}/logs",
        "getTopology",
        r -> lastLines(Topologies.on(cluster).byId(Input.topologyId(r))));
  }

  private static List<String> lastLines(RunningTopology topology) {
    Secrets secrets = Secrets.of(topology.plan().submission());
    Queue<String> last = EvictingQueue.create(LINES);
    topology.job().ifPresent(job -> job.logs(last::add));
    return last.stream().map(secrets::hideIn).toList();
  }
}
