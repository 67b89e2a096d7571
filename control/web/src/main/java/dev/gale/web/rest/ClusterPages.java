package dev.gale.web.rest;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Machine;
import dev.gale.nimbus.health.Survey;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.IVersionInfo;
import org.apache.storm.utils.VersionInfo;

/** The summaries of the whole cluster. A TaskManager stands for a supervisor. */
record ClusterPages(UiApp.Backend backend, Caller caller) {
  Fields cluster() {
    List<TopologyHealth> found = survey();
    List<TopologySummary> topologies =
        found.stream().map(each -> TopologyViews.summary(each.topology())).toList();
    List<Machine> machines = backend.nimbus().health().machines();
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
        .with(Resources.ofCluster(machines, found))
        .withEach("availGenerics totalGenerics", "")
        .with(Summaries.displayOfResources())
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
    List<Machine> machines = backend.nimbus().health().machines();
    List<TopologyHealth> found = survey();
    return new Fields()
        .with(
            "supervisors",
            machines.stream()
                .map(each -> supervisor(each).with(Resources.ofMachine(each, machines, found)))
                .toList())
        .with(caller.logViewer())
        .with(Summaries.displayOfResources());
  }

  Fields topologies() {
    return new Fields()
        .with("topologies", survey().stream().map(Summaries::topology).toList())
        .with(Summaries.displayOfResources());
  }

  private List<TopologyHealth> survey() {
    Survey survey =
        backend.nimbus().health().survey(topology -> true, /* withFreshReports= */ false);
    if (survey.trouble() != null) {
      throw new ClusterException(survey.trouble(), null);
    }
    return survey.topologies();
  }

  private static Fields supervisor(Machine machine) {
    return new Fields()
        .with("id", machine.id())
        .with("host", machine.host())
        .with(StormFormat.uptime(0))
        .with("blacklisted", machine.isBlocked())
        .with(slots(machine.slots(), machine.freeSlots()))
        .with("version", VersionInfo.getVersion())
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
