package dev.gale.web.rest;

import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import java.util.Map;
import org.apache.storm.generated.TopologySummary;

/** Fields that several pages share. */
final class Summaries {
  private Summaries() {}

  static Fields topology(TopologyHealth found) {
    TopologySummary topology = TopologyViews.summary(found.topology());
    return StormFormat.id(topology.get_id())
        .with("name", topology.get_name())
        .with("owner", topology.get_owner())
        .with("status", topology.get_status())
        .with(StormFormat.uptime(topology.get_uptime_secs()))
        .with("tasksTotal", topology.get_num_tasks())
        .with("workersTotal", topology.get_num_workers())
        .with("executorsTotal", topology.get_num_executors())
        .with("replicationCount", 1)
        .with(
            "schedulerInfo",
            topology.is_set_sched_status()
                ? Secrets.of(found.topology().submission()).hideInNotice(topology)
                : null)
        .with("topologyVersion", topology.get_topology_version())
        .with("stormVersion", topology.get_storm_version())
        .with(Resources.ofTopology(found))
        .withEach("requestedGenericResources assignedGenericResources", "");
  }

  static Fields displayOfResources() {
    return new Fields().with("schedulerDisplayResource", true);
  }

  static Fields operatorsLinks(Map<String, Object> settings) {
    return new Fields()
        .with("bugtracker-url", settings.get("ui.project.bugtracker.url"))
        .with("central-log-url", settings.get("ui.central.logging.url"));
  }
}
