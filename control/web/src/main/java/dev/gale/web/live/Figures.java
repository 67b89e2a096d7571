package dev.gale.web.live;

import dev.gale.control.Recent;
import dev.gale.control.Totals;
import dev.gale.control.WorkerReport;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.web.live.TopologyMetrics.Point;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The rates and history that one set of reports gives.
 *
 * @param executors of the plan that they belong to
 * @param takenAtMillis 0 if no worker has reported
 */
record Figures(
    List<PlannedExecutor> executors,
    Map<String, Load> components,
    List<Point> history,
    long takenAtMillis) {

  /** {@code last} fills in what the reports lack, such as the history of a worker that has died. */
  static Figures of(Plan plan, List<WorkerReport> reports, long takenAt, @Nullable Figures last) {
    return new Figures(
        plan.executors(),
        loads(plan, reports, last == null ? Map.of() : last.components),
        history(plan, reports, last == null ? List.of() : last.history),
        takenAt);
  }

  /** Whether they can stand in for present ones. A rebalance or upgrade keeps the topology's id. */
  boolean describe(Plan plan) {
    return takenAtMillis != 0 && executors.equals(plan.executors());
  }

  private static Map<String, Load> loads(
      Plan plan, List<WorkerReport> all, Map<String, Load> last) {
    Map<PlannedExecutor, ExecutorRates> before = new HashMap<>();
    last.values().forEach(load -> load.executors().forEach(e -> before.put(e.executor(), e)));
    Map<Integer, WorkerReport> reports = new HashMap<>();
    all.forEach(report -> reports.put(report.worker(), report));
    int queueSize =
        ObjectReader.getInt(
            plan.submission().conf().get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));

    Map<PlannedExecutor, ExecutorRates> rates = new HashMap<>();
    for (PlannedExecutor executor : plan.executors()) {
      rates.put(
          executor,
          ratesOf(executor, reports.get(executor.worker()), before.get(executor), queueSize));
    }
    Map<String, Load> loads = new LinkedHashMap<>();
    for (String component : plan.flowOrder()) {
      List<ExecutorRates> executors = new ArrayList<>();
      for (PlannedExecutor executor : plan.executorsOf(component)) {
        ExecutorRates own = Objects.requireNonNull(rates.get(executor));
        executors.add(plan.followerOf(executor).map(rates::get).map(own::leading).orElse(own));
      }
      loads.put(component, new Load(executors));
    }
    loads.keySet().removeIf(Utils::isSystemId);
    return loads;
  }

  private static ExecutorRates ratesOf(
      PlannedExecutor executor,
      @Nullable WorkerReport report,
      @Nullable ExecutorRates last,
      int queueSize) {
    ExecutorTotals now = report == null ? ExecutorTotals.NONE : ExecutorTotals.of(executor, report);
    Recent recent = report == null ? null : report.recent();
    if (recent == null) {
      // Nobody has asked for this report, or an earlier release has sent it.
      return new ExecutorRates(executor, last == null ? now : last.now(), now, queueSize, null, 0);
    }
    Totals earlier = recent.earlier().get(executor.index());
    ExecutorTotals before =
        earlier == null
            ? ExecutorTotals.atStart(now.startedAtMillis())
            : now.at(recent.earlierMillis(), earlier);
    return new ExecutorRates(
        executor, before, now, queueSize, recent.failRates().get(executor.index()), 0);
  }

  /** A step that some spout's worker lacks is a gap, and not a dip. */
  private static List<Point> history(Plan plan, List<WorkerReport> reports, List<Point> last) {
    long workers =
        plan.executors().stream()
            .filter(PlannedExecutor::isSpout)
            .map(PlannedExecutor::worker)
            .distinct()
            .count();
    Map<Long, List<Recent.Step>> byTime = new HashMap<>();
    for (WorkerReport report : reports) {
      Recent recent = report.recent();
      for (Recent.Step step : recent == null ? List.<Recent.Step>of() : recent.history()) {
        byTime.computeIfAbsent(step.millis(), millis -> new ArrayList<>()).add(step);
      }
    }
    NavigableMap<Long, Point> points = new TreeMap<>();
    last.forEach(point -> points.put(point.millis(), point));
    byTime.forEach(
        (millis, steps) -> {
          if (steps.size() >= workers) {
            points.put(millis, pointOf(millis, steps));
          }
        });
    return points.isEmpty()
        ? List.of()
        : List.copyOf(points.tailMap(points.lastKey() - Recent.HISTORY_MILLIS).values());
  }

  private static Point pointOf(long millis, List<Recent.Step> steps) {
    double acked = sum(steps, Recent.Step::acked);
    return new Point(
        millis,
        sum(steps, Recent.Step::emitted),
        acked,
        sum(steps, Recent.Step::failed),
        acked == 0 ? 0 : sum(steps, step -> step.ackMillis() * step.acked()) / acked);
  }

  private static double sum(List<Recent.Step> steps, ToDoubleFunction<Recent.Step> figure) {
    return steps.stream().mapToDouble(figure).sum();
  }
}
