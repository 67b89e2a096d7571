package dev.gale.cli.cluster;

import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.cli.cluster.ClusterProbe.Load;
import dev.gale.cli.launcher.GaleDirectory;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonIgnore;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * How the cluster is doing. Its fields are the output of {@code status --json}.
 *
 * @param state running, degraded or stopped
 * @param dashboard Flink's, which no browser can open on several machines
 * @param leader the master whose JobManager leads several machines
 * @param ui Gale's dashboard and REST API
 * @param load null while Flink does not answer
 * @param topologies each with its {@code name} and {@code health}
 * @param waiting the topologies that the next start brings back, after a crash
 * @param machines none for a cluster on one machine
 */
record ClusterStatus(
    String state,
    @Nullable String server,
    @Nullable String dashboard,
    @Nullable String leader,
    @Nullable String ui,
    ClusterPlan.@Nullable DrpcPorts drpc,
    @Nullable Load load,
    List<Topology> topologies,
    List<Member> processes,
    List<String> waiting,
    List<MachineState> machines,
    String logs) {
  private static final String RUNNING = "running";
  private static final String STOPPED = "stopped";

  record Topology(String name, @JsonIgnore Verdict verdict) {
    @JsonProperty
    Map<String, @Nullable Object> health() {
      return verdict.toFields();
    }
  }

  /** A process, whose id is null while it is down. */
  record Member(String name, @Nullable Long pid) {}

  static ClusterStatus of(ClusterDirectory directory) throws IOException {
    String logs = directory.logs().toString();
    Optional<ClusterPlan> unstopped = ClusterPlan.read(directory);
    Optional<Processes> running =
        unstopped.map(plan -> new Processes(directory, plan)).filter(Processes::anyRuns);
    if (running.isEmpty()) {
      List<String> waiting =
          unstopped.isEmpty() || unstopped.get().membership() != null
              ? List.of()
              : new WaitingTopologies(directory, unstopped.get()).names();
      return new ClusterStatus(
          STOPPED, null, null, null, null, null, null, List.of(), List.of(), waiting, List.of(),
          logs);
    }
    Processes processes = running.get();
    ClusterPlan plan = processes.plan();
    List<MachineState> machines = MachineState.all(directory, plan);
    boolean isDrained =
        machines.stream().anyMatch(it -> it.host().equals(plan.host()) && it.isDrained());
    List<Member> members =
        processes.names().stream()
            .filter(name -> !(isDrained && name.startsWith(DaemonCommands.TASK_MANAGER)))
            .map(
                name -> new Member(name, processes.find(name).map(ProcessHandle::pid).orElse(null)))
            .toList();
    ClusterProbe probe = new ClusterProbe(plan, plan.taskManagerIds(isDrained));
    Optional<Load> load = probe.load();
    Map<String, Verdict> verdicts =
        load.isPresent() && load.get().topologies() == 0
            ? Map.of()
            : new ClusterHealth(directory, plan).ask(load.isPresent());
    boolean isWhole =
        members.stream().allMatch(member -> member.pid() != null)
            && machines.stream().allMatch(MachineState::isWell)
            && load.isPresent()
            && probe.takesSubmissions();
    return new ClusterStatus(
        isWhole ? RUNNING : "degraded",
        plan.serverAddress(),
        plan.membership() == null ? probe.flink().address() : null,
        plan.membership() == null || load.isEmpty()
            ? null
            : URI.create(probe.flink().address()).getHost(),
        uiOf(directory),
        plan.ports().drpc(),
        load.orElse(null),
        verdicts.entrySet().stream()
            .map(entry -> new Topology(entry.getKey(), entry.getValue()))
            .toList(),
        members,
        List.of(),
        machines,
        logs);
  }

  static @Nullable String uiOf(ClusterDirectory directory) throws IOException {
    Path note =
        new GaleDirectory(directory.galeDir(), directory.work().resolve(DaemonCommands.SERVER))
            .dashboardNote();
    try {
      String address = Files.readString(note);
      return address.isEmpty() ? null : address;
    } catch (NoSuchFileException serverIsDown) {
      return null;
    }
  }

  /** As init scripts have it: 3 for stopped. */
  int exitStatus() {
    return switch (state) {
      case RUNNING -> 0;
      case STOPPED -> 3;
      default -> 1;
    };
  }

  void print(PrintWriter out) {
    out.println("The cluster is " + state + ".");
    if (!waiting.isEmpty()) {
      out.println("It went down with these topologies: " + String.join(", ", waiting));
      out.println("'gale cluster start' brings them back, and 'gale cluster stop' drops them.");
    }
    if (state.equals(STOPPED)) {
      return;
    }
    String row = "  %-16s %s%n";
    out.printf(row, "Gale server", server);
    if (dashboard != null) {
      out.printf(row, "Flink dashboard", dashboard);
    }
    if (leader != null) {
      out.printf(row, "Leader", leader);
    }
    if (ui != null) {
      out.printf(row, "Gale dashboard", ui);
    }
    if (drpc != null) {
      String http = " and http://%s:%d/drpc".formatted(ClusterPlan.LOOPBACK, drpc.http());
      out.printf(
          row, "DRPC", ClusterPlan.LOOPBACK + ":" + drpc.callers() + (drpc.http() < 0 ? "" : http));
    }
    if (load != null) {
      out.printf(row, "Topologies", load.topologies());
      out.printf(row, "Free slots", load.freeSlots() + " of " + load.slots());
    }
    out.printf(row, "Health", summaryOfHealth());
    out.printf(row, "Logs", logs);
    for (Member member : processes) {
      out.printf(row, member.name(), member.pid() == null ? "down" : "process " + member.pid());
    }
    machines.forEach(machine -> out.printf(row, machine.host(), machine.toLine()));
    for (Topology topology : topologies) {
      if (!topology.verdict().health().isWell()) {
        out.println(topology.name() + " is " + topology.verdict().toLine());
      }
    }
  }

  private String summaryOfHealth() {
    if (topologies.isEmpty()) {
      return load != null && load.topologies() == 0
          ? "no topologies"
          : "unknown, as Flink does not answer";
    }
    Map<Health, Integer> counts = new EnumMap<>(Health.class);
    topologies.forEach(topology -> counts.merge(topology.verdict().health(), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey().label())
        .collect(Collectors.joining(", "));
  }
}
