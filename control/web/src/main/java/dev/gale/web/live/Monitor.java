package dev.gale.web.live;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Turns workers' totals into rates. It asks only when a page is requested. */
public final class Monitor {
  /** Longer than workers take between reports, so that no new report means no new tuples. */
  private static final Duration PERIOD = Duration.ofMillis(1800);

  private static final Duration HISTORY = Duration.ofMinutes(10);

  private final Cache<String, TopologyMetrics> latest =
      CacheBuilder.newBuilder().expireAfterWrite(HISTORY).build();
  private final CachedQuery<TopologyMetrics> allMetrics =
      new CachedQuery<>("monitor", PERIOD, this::measure);

  public TopologyMetrics await(RunningTopology topology) {
    return allMetrics.await(topology);
  }

  /** By id. Topologies that take longer to answer are left out. */
  public Map<String, TopologyMetrics> gather(List<RunningTopology> topologies, Duration timeout) {
    return allMetrics.gather(topologies, timeout);
  }

  private TopologyMetrics measure(RunningTopology topology) {
    TopologyMetrics last = latest.getIfPresent(topology.id());
    Map<String, Load> components = loads(topology, last == null ? Map.of() : last.components());
    long now = System.currentTimeMillis();
    List<TopologyMetrics.Point> history =
        new ArrayList<>(last == null ? List.of() : last.history());
    history.removeIf(point -> point.millis() < now - HISTORY.toMillis());
    Load spouts = TopologyMetrics.spoutsAmong(components);
    history.add(
        new TopologyMetrics.Point(
            now,
            spouts.perSecond(ExecutorTotals::emitted),
            spouts.perSecond(ExecutorTotals::acked),
            spouts.perSecond(ExecutorTotals::failed),
            spouts.ackMillis()));
    TopologyMetrics metrics =
        new TopologyMetrics(
            TopologyViews.summary(topology), components, topology.plan().edges(), history);
    latest.put(topology.id(), metrics);
    return metrics;
  }

  private static Map<String, Load> loads(RunningTopology topology, Map<String, Load> last) {
    Map<PlannedExecutor, ExecutorTotals> before = new HashMap<>();
    last.values().forEach(load -> load.executors().forEach(a -> before.put(a.executor(), a.now())));
    Map<Integer, WorkerReport> reports = new HashMap<>();
    for (byte[] bytes : topology.ask(Job::reports)) {
      WorkerReport report = WorkerReport.fromBytes(bytes);
      reports.put(report.worker(), report);
    }
    Plan plan = topology.plan();
    int queueSize =
        ObjectReader.getInt(
            plan.submission().conf().get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));
    Map<String, Load> loads = new LinkedHashMap<>();
    for (String component : plan.flowOrder()) {
      List<ExecutorRates> executors = new ArrayList<>();
      for (PlannedExecutor executor : plan.executorsOf(component)) {
        WorkerReport report = reports.get(executor.worker());
        ExecutorTotals now =
            report == null ? ExecutorTotals.NONE : ExecutorTotals.of(executor, report);
        executors.add(
            new ExecutorRates(
                executor, before.getOrDefault(executor, ExecutorTotals.NONE), now, queueSize));
      }
      loads.put(component, new Load(executors));
    }
    loads.keySet().removeIf(Utils::isSystemId);
    return loads;
  }
}
