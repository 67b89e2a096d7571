package dev.gale.nimbus.views;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.topologies.RunningTopology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorAggregateStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologyStats;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.generated.WorkerSummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The sums that Storm's UI shows. What Gale does not know, such as resources, is left unset. */
public final class PageViews {
  private static final String ALL_TIME = ":all-time";
  private static final List<String> WINDOWS = List.of("600", "10800", "86400", ALL_TIME);

  private final RunningTopology topology;
  private final boolean withSystem;
  private final TopologyInfo info;
  private final Map<String, List<ExecutorSummary>> byComponent = new TreeMap<>();

  public PageViews(RunningTopology topology, boolean withSystem) {
    this.topology = topology;
    this.withSystem = withSystem;
    info = TopologyViews.info(topology, NumErrorsChoice.ALL);
    for (ExecutorSummary executor : info.get_executors()) {
      byComponent
          .computeIfAbsent(executor.get_component_id(), c -> new ArrayList<>())
          .add(executor);
    }
  }

  public TopologyPageInfo topology(@Nullable String asked) {
    String window = windowOf(asked);
    TopologySummary summary = TopologyViews.summary(topology);
    TopologyPageInfo page = new TopologyPageInfo(topology.id());
    page.set_name(topology.name());
    page.set_status(summary.get_status());
    page.set_sched_status(summary.get_sched_status());
    page.set_uptime_secs(summary.get_uptime_secs());
    page.set_num_tasks(summary.get_num_tasks());
    page.set_num_executors(summary.get_num_executors());
    page.set_num_workers(summary.get_num_workers());
    page.set_owner(summary.get_owner());
    page.set_storm_version(summary.get_storm_version());
    page.set_topology_version(summary.get_topology_version());
    page.set_topology_conf(
        JSONValue.toJSONString(ShownConf.ofTopology(topology.submission().conf())));
    page.set_id_to_spout_agg_stats(componentsOf(ComponentType.SPOUT, window));
    page.set_id_to_bolt_agg_stats(componentsOf(ComponentType.BOLT, window));
    page.set_topology_stats(totals());
    page.set_workers(workers());
    return page;
  }

  public ComponentPageInfo component(String id, @Nullable String asked) {
    String window = windowOf(asked);
    List<ExecutorSummary> executors = byComponent.get(id);
    if (executors == null) {
      throw new RefusedException(
          "Topology '%s' runs no component '%s'.".formatted(topology.name(), id));
    }
    ComponentType type = typeOf(id);
    ComponentPageInfo page = new ComponentPageInfo(id, type);
    page.set_topology_id(topology.id());
    page.set_topology_name(topology.name());
    page.set_topology_status(info.get_status());
    page.set_num_executors(executors.size());
    page.set_num_tasks(executors.stream().mapToInt(AggregateStats::tasksOf).sum());
    page.set_errors(errorsOf(id));
    WINDOWS.forEach(each -> page.put_to_window_to_stats(each, of(executors, each).toStats(type)));
    for (ExecutorSummary executor : executors) {
      ExecutorAggregateStats own = new ExecutorAggregateStats();
      own.set_exec_summary(executor);
      own.set_stats(of(List.of(executor), window).toStats(type));
      page.add_to_exec_stats(own);
    }
    page.set_sid_to_output_stats(new HashMap<>());
    page.set_gsid_to_input_stats(new HashMap<>());
    ComponentCommon common = Utils.getComponentCommon(topology.plan().systemTopology(), id);
    for (String stream : common.get_streams().keySet()) {
      AggregateStats output = new AggregateStats(executors, window, stream::equals, input -> false);
      if (isShown(stream) && (output.emitted > 0 || !Utils.isSystemId(stream))) {
        page.put_to_sid_to_output_stats(stream, output.toStats(type));
      }
    }
    for (GlobalStreamId stream : common.get_inputs().keySet()) {
      if (type == ComponentType.BOLT && isShown(stream.get_streamId())) {
        AggregateStats input =
            new AggregateStats(executors, window, output -> false, stream::equals);
        page.put_to_gsid_to_input_stats(stream, input.toStats(type));
      }
    }
    return page;
  }

  /** For each of the given time windows, the statistics of the user's spouts and bolts. */
  public static Map<String, Map<String, ComponentAggregateStats>> componentsByWindow(
      RunningTopology topology, String... windows) {
    PageViews views = new PageViews(topology, /* withSystem= */ false);
    Map<String, Map<String, ComponentAggregateStats>> byWindow = new TreeMap<>();
    for (String window : windows) {
      var components = new TreeMap<>(views.componentsOf(ComponentType.SPOUT, window));
      components.putAll(views.componentsOf(ComponentType.BOLT, window));
      byWindow.put(window, components);
    }
    return byWindow;
  }

  private Map<String, ComponentAggregateStats> componentsOf(ComponentType type, String window) {
    Map<String, ComponentAggregateStats> components = new HashMap<>();
    byComponent.forEach(
        (id, executors) -> {
          if (typeOf(id) == type && isShown(id)) {
            ComponentAggregateStats stats = of(executors, window).toStats(type);
            errorsOf(id).stream().findFirst().ifPresent(stats::set_last_error);
            components.put(id, stats);
          }
        });
    return components;
  }

  /** A topology's acks, failures and latency are its spouts'. */
  private TopologyStats totals() {
    List<ExecutorSummary> shown =
        info.get_executors().stream().filter(e -> isShown(e.get_component_id())).toList();
    List<ExecutorSummary> spouts =
        shown.stream().filter(e -> typeOf(e.get_component_id()) == ComponentType.SPOUT).toList();
    TopologyStats totals = new TopologyStats();
    for (String window : WINDOWS) {
      AggregateStats ofAll = of(shown, window);
      AggregateStats ofSpouts = of(spouts, window);
      totals.put_to_window_to_emitted(window, ofAll.emitted);
      totals.put_to_window_to_transferred(window, ofAll.transferred);
      totals.put_to_window_to_acked(window, ofSpouts.acked);
      totals.put_to_window_to_failed(window, ofSpouts.failed);
      totals.put_to_window_to_complete_latencies_ms(window, ofSpouts.ackMillis());
    }
    return totals;
  }

  private List<WorkerSummary> workers() {
    Map<String, WorkerSummary> byPlace = new TreeMap<>();
    for (ExecutorSummary executor : info.get_executors()) {
      String place = executor.get_host() + ":" + executor.get_port();
      WorkerSummary worker = byPlace.computeIfAbsent(place, unused -> workerOf(executor));
      worker.set_num_executors(worker.get_num_executors() + 1);
      if (isShown(executor.get_component_id())) {
        worker
            .get_component_to_num_tasks()
            .merge(executor.get_component_id(), (long) AggregateStats.tasksOf(executor), Long::sum);
      }
    }
    return new ArrayList<>(byPlace.values());
  }

  private WorkerSummary workerOf(ExecutorSummary executor) {
    WorkerSummary worker = new WorkerSummary();
    worker.set_host(executor.get_host());
    worker.set_port(executor.get_port());
    worker.set_uptime_secs(executor.get_uptime_secs());
    worker.set_topology_id(topology.id());
    worker.set_topology_name(topology.name());
    worker.set_owner(info.get_owner());
    worker.set_component_to_num_tasks(new HashMap<>());
    return worker;
  }

  private AggregateStats of(List<ExecutorSummary> executors, String window) {
    return new AggregateStats(
        executors, window, this::isShown, input -> isShown(input.get_streamId()));
  }

  private List<ErrorInfo> errorsOf(String component) {
    return info.get_errors().getOrDefault(component, List.of());
  }

  private ComponentType typeOf(String component) {
    return topology.plan().systemTopology().get_spouts().containsKey(component)
        ? ComponentType.SPOUT
        : ComponentType.BOLT;
  }

  private boolean isShown(String componentOrStream) {
    return withSystem || !Utils.isSystemId(componentOrStream);
  }

  private static String windowOf(@Nullable String asked) {
    if (asked != null && !WINDOWS.contains(asked)) {
      throw new RefusedException(
          "There is no window '%s'. Use one of %s.".formatted(asked, String.join(", ", WINDOWS)));
    }
    return asked == null ? ALL_TIME : asked;
  }
}
