package dev.gale.nimbus.views;

import dev.gale.bridge.ComponentError;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.utils.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Describes a running topology in Storm's Thrift types. Only executors that run are counted. */
public final class TopologyViews {
  private TopologyViews() {}

  public static TopologySummary summary(RunningTopology topology) {
    Plan plan = topology.plan();
    TopologySummary summary =
        new TopologySummary(
            plan.id(),
            plan.name(),
            plan.numberedExecutors().stream().mapToInt(executor -> executor.tasks().size()).sum(),
            plan.numberedExecutors().size(),
            plan.workers(),
            secondsSince(topology.startedAt()),
            topology.status());
    summary.set_owner(setting(plan, Config.TOPOLOGY_SUBMITTER_USER));
    summary.set_topology_version(setting(plan, Config.TOPOLOGY_VERSION));
    summary.set_storm_version(VersionInfo.getVersion());
    topology.notice().ifPresent(summary::set_sched_status);
    return summary;
  }

  public static TopologyInfo info(RunningTopology topology, @Nullable NumErrorsChoice errors) {
    Plan plan = topology.plan();
    Map<Integer, WorkerReport> reports = new HashMap<>();
    for (byte[] bytes : topology.reports()) {
      WorkerReport report = WorkerReport.fromBytes(bytes);
      reports.put(report.worker(), report);
    }
    TopologyInfo info =
        new TopologyInfo(
            plan.id(),
            plan.name(),
            secondsSince(topology.startedAt()),
            new ArrayList<>(),
            topology.status(),
            errors(topology, errors));
    plan.numberedExecutors()
        .forEach(e -> info.add_to_executors(executor(e, reports.get(e.worker()))));
    info.set_owner(setting(plan, Config.TOPOLOGY_SUBMITTER_USER));
    info.set_storm_version(VersionInfo.getVersion());
    topology.notice().ifPresent(info::set_sched_status);
    return info;
  }

  public static int secondsSince(Instant start) {
    return (int) Duration.between(start, Instant.now()).toSeconds();
  }

  /** Until its worker has reported, an executor has no host, port, uptime or figures. */
  private static ExecutorSummary executor(PlannedExecutor executor, @Nullable WorkerReport report) {
    ExecutorSummary summary =
        new ExecutorSummary(
            new ExecutorInfo(executor.firstTask(), executor.lastTask()),
            executor.component(),
            "",
            0,
            0);
    if (report != null) {
      summary.set_host(report.host());
      summary.set_port(report.port());
      summary.set_uptime_secs(secondsSince(Instant.ofEpochMilli(report.startedAtMillis())));
      summary.set_stats(report.executors().get(executor.index()));
    }
    return summary;
  }

  private static Map<String, List<ErrorInfo>> errors(
      RunningTopology topology, @Nullable NumErrorsChoice choice) {
    int limit = choice == NumErrorsChoice.ONE ? 1 : Integer.MAX_VALUE;
    Map<String, List<ErrorInfo>> errors = new HashMap<>();
    topology.plan().flowOrder().forEach(component -> errors.put(component, new ArrayList<>()));
    if (choice == NumErrorsChoice.NONE) {
      return errors;
    }
    for (ComponentError error : topology.errors()) {
      List<ErrorInfo> ofComponent =
          errors.computeIfAbsent(error.component(), c -> new ArrayList<>());
      if (ofComponent.size() < limit) {
        ErrorInfo info = new ErrorInfo(error.stackTrace(), (int) (error.timeMillis() / 1000));
        info.set_host(error.host());
        info.set_port(error.port());
        ofComponent.add(info);
      }
    }
    return errors;
  }

  private static @Nullable String setting(Plan plan, String key) {
    return (String) plan.submission().conf().get(key);
  }
}
