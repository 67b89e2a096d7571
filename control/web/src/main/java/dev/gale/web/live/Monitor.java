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

/** Turns workers' totals into rates. It asks only while someone looks. */
public final class Monitor {
  /** Longer than workers take between reports, so that no new report means no new tuples. */
  private static final Duration PERIOD = Duration.ofMillis(1800);

  private static final Duration MEMORY = Duration.ofMinutes(10);

  private final Cache<String, Pulse> latest =
      CacheBuilder.newBuilder().expireAfterWrite(MEMORY).build();
  private final Background<Pulse> pulses = new Background<>("monitor", PERIOD, this::take);

  public Pulse await(RunningTopology topology) {
    return pulses.await(topology);
  }

  /** By id. Topologies that take longer to answer are left out. */
  public Map<String, Pulse> gather(List<RunningTopology> topologies, Duration patience) {
    return pulses.gather(topologies, patience);
  }

  private Pulse take(RunningTopology topology) {
    Pulse last = latest.getIfPresent(topology.id());
    Map<String, Load> components = loads(topology, last == null ? Map.of() : last.components());
    long now = System.currentTimeMillis();
    List<Pulse.Point> history = new ArrayList<>(last == null ? List.of() : last.history());
    history.removeIf(point -> point.millis() < now - MEMORY.toMillis());
    Load spouts = Pulse.spoutsAmong(components);
    history.add(
        new Pulse.Point(
            now,
            spouts.perSecond(Reading::emitted),
            spouts.perSecond(Reading::acked),
            spouts.perSecond(Reading::failed),
            spouts.ackMillis()));
    Pulse pulse =
        new Pulse(TopologyViews.summary(topology), components, topology.plan().edges(), history);
    latest.put(topology.id(), pulse);
    return pulse;
  }

  private static Map<String, Load> loads(RunningTopology topology, Map<String, Load> last) {
    Map<PlannedExecutor, Reading> before = new HashMap<>();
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
      List<Activity> executors = new ArrayList<>();
      for (PlannedExecutor executor : plan.executorsOf(component)) {
        WorkerReport report = reports.get(executor.worker());
        Reading now = report == null ? Reading.NONE : Reading.of(executor, report);
        executors.add(
            new Activity(executor, before.getOrDefault(executor, Reading.NONE), now, queueSize));
      }
      loads.put(component, new Load(executors));
    }
    loads.keySet().removeIf(Utils::isSystemId);
    return loads;
  }
}
