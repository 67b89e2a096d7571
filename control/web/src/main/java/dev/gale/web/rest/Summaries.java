package dev.gale.web.rest;

import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import java.util.Map;
import org.apache.storm.generated.TopologySummary;

/** Fields that several pages share. Gale reserves no resources, so those are all zero. */
final class Summaries {
  private Summaries() {}

  static Fields topology(TopologySummary topology, Secrets secrets) {
    return StormFormat.id(topology.get_id())
        .with("name", topology.get_name())
        .with("owner", topology.get_owner())
        .with("status", topology.get_status())
        .with(StormFormat.uptime(topology.get_uptime_secs()))
        .with("tasksTotal", topology.get_num_tasks())
        .with("workersTotal", topology.get_num_workers())
        .with("executorsTotal", topology.get_num_executors())
        .with("replicationCount", 1)
        .with("schedulerInfo", secrets.hideInNotice(topology))
        .with("topologyVersion", topology.get_topology_version())
        .with("stormVersion", topology.get_storm_version())
        .with(requested())
        .with(assigned())
        .withEach("requestedTotalMem assignedTotalMem", 0.0)
        .withEach("requestedGenericResources assignedGenericResources", "");
  }

  static Fields requested() {
    return new Fields().withEach("requestedMemOnHeap requestedMemOffHeap requestedCpu", 0.0);
  }

  static Fields assigned() {
    return new Fields().withEach("assignedMemOnHeap assignedMemOffHeap assignedCpu", 0.0);
  }

  static Fields withoutResources() {
    return new Fields().with("schedulerDisplayResource", false);
  }

  static Fields operatorsLinks(Map<String, Object> settings) {
    return new Fields()
        .with("bugtracker-url", settings.get("ui.project.bugtracker.url"))
        .with("central-log-url", settings.get("ui.central.logging.url"));
  }
}
