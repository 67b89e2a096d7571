package dev.gale.web.rest;

import dev.gale.bridge.cluster.Machine;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.secrets.Secrets;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.IVersionInfo;
import org.apache.storm.utils.VersionInfo;

/** The summaries of the whole cluster. A TaskManager stands for a supervisor. */
record ClusterPages(UiApp.Backend backend, Caller caller) {
  Fields cluster() {
    List<TopologySummary> topologies = backend.nimbus().getTopologySummaries();
    List<Machine> machines = backend.cluster().machines();
    IVersionInfo version = VersionInfo.OUR_FULL_VERSION;
    return new Fields()
        .with("user", caller.user())
        .with("stormVersion", version.getVersion())
        .with(
            "stormVersionInfo",
            new Fields()
                .with("version", version.getVersion())
                .with("revision", version.getRevision())
                .with("branch", version.getBranch())
                .with("date", version.getDate())
                .with("srcChecksum", version.getSrcChecksum()))
        .with("supervisors", machines.size())
        .with("topologies", topologies.size())
        .with(slots(sum(machines, Machine::slots), sum(machines, Machine::freeSlots)))
        .with("tasksTotal", sum(topologies, TopologySummary::get_num_tasks))
        .with("executorsTotal", sum(topologies, TopologySummary::get_num_executors))
        .withEach("totalMem totalCpu availMem availCpu fragmentedMem fragmentedCpu", 0.0)
        .withEach("memAssignedPercentUtil cpuAssignedPercentUtil", "0.0")
        .withEach("availGenerics totalGenerics", "")
        .with(Summaries.withoutResources())
        .with(Summaries.operatorsLinks(backend.settings()));
  }

  Fields nimbuses() {
    NimbusSummary leader = backend.leader().get();
    Fields nimbus =
        new Fields()
            .with("host", leader.get_host())
            .with("port", leader.get_port())
            .with("status", "Leader")
            .with("version", leader.get_version())
            .with("nimbusUpTime", StormFormat.duration(leader.get_uptime_secs()))
            .with("nimbusUpTimeSeconds", leader.get_uptime_secs())
            .with("nimbusLogLink", "");
    return new Fields().with("nimbuses", List.of(nimbus));
  }

  Fields supervisors() {
    return new Fields()
        .with(
            "supervisors",
            backend.cluster().machines().stream().map(ClusterPages::supervisor).toList())
        .with(caller.logViewer())
        .with(Summaries.withoutResources());
  }

  Fields topologies() {
    List<TopologySummary> topologies = backend.nimbus().getTopologySummaries();
    Map<String, Secrets> secrets = new HashMap<>();
    if (topologies.stream().anyMatch(TopologySummary::is_set_sched_status)) {
      Topologies.on(backend.cluster())
          .all()
          .forEach(each -> secrets.put(each.id(), Secrets.of(each.plan().submission())));
    }
    return new Fields()
        .with(
            "topologies",
            topologies.stream()
                .map(t -> Summaries.topology(t, secrets.getOrDefault(t.get_id(), Secrets.UNKNOWN)))
                .toList())
        .with(Summaries.withoutResources());
  }

  private static Fields supervisor(Machine machine) {
    return new Fields()
        .with("id", machine.id())
        .with("host", machine.host())
        .with(StormFormat.uptime(0))
        .with("blacklisted", machine.isBlocked())
        .with(slots(machine.slots(), machine.freeSlots()))
        .with("version", VersionInfo.getVersion())
        .withEach("totalMem totalCpu usedMem usedCpu availMem availCpu", 0.0)
        .withEach("logLink totalGenericResources usedGenericResources availGenericResources", "");
  }

  private static Fields slots(int total, int free) {
    return new Fields()
        .with("slotsTotal", total)
        .with("slotsUsed", total - free)
        .with("slotsFree", free);
  }

  private static <T> int sum(List<T> items, ToIntFunction<T> count) {
    return items.stream().mapToInt(count).sum();
  }
}
