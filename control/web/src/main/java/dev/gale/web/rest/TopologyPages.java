package dev.gale.web.rest;

import static dev.gale.web.rest.StormFormat.decimal;

import dev.gale.bridge.ClusterException;
import dev.gale.control.Control;
import dev.gale.nimbus.health.Footprint;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.views.PageViews;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.secrets.Secrets;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.storm.Config;
import org.apache.storm.generated.BoltAggregateStats;
import org.apache.storm.generated.CommonAggregateStats;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.ExecutorAggregateStats;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologyStats;
import org.apache.storm.generated.WorkerSummary;
import org.apache.storm.utils.Utils;

/** The pages of one topology and of its components. */
final class TopologyPages {
  private static final int LAST_ERROR_LENGTH = 200;
  private static final double USUAL_SAMPLING_PERCENT = 10;

  private final UiApp.Backend backend;
  private final Caller caller;
  private final TopologyHealth found;
  private final RunningTopology topology;
  private final Secrets secrets;

  TopologyPages(UiApp.Backend backend, Caller caller, String id) throws NotAliveException {
    this.backend = backend;
    this.caller = caller;
    found = backend.nimbus().health().of(id);
    topology = found.topology();
    if (found.snapshot() == null && topology.rebalance().isEmpty()) {
      throw new ClusterException(found.verdict().reason(), null);
    }
    secrets = Secrets.of(topology.plan().submission());
  }

  Fields topology() {
    TopologyPageInfo page = new PageViews(topology, caller.wantsSystem()).topology(caller.window());
    Map<String, Object> conf = Utils.parseJson(page.get_topology_conf());
    Fields summary = Summaries.topology(found);
    return summary
        .with(common(Control.ALL_COMPONENTS))
        .with("requestedRegularOnHeapMem", summary.get("requestedMemOnHeap"))
        .with("requestedRegularOffHeapMem", summary.get("requestedMemOffHeap"))
        .with("assignedRegularOnHeapMem", summary.get("assignedMemOnHeap"))
        .with("assignedRegularOffHeapMem", summary.get("assignedMemOffHeap"))
        .withEach(
            "requestedSharedOnHeapMem requestedSharedOffHeapMem"
                + " assignedSharedOnHeapMem assignedSharedOffHeapMem",
            0.0)
        .with("msgTimeout", conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS))
        .with("topologyStats", totals(page.get_topology_stats()))
        .with("workers", page.get_workers().stream().map(this::worker).toList())
        .with("spouts", rows(page.get_id_to_spout_agg_stats(), this::componentRow))
        .with("bolts", rows(page.get_id_to_bolt_agg_stats(), this::componentRow))
        .with("configuration", Secrets.masked(conf))
        .with("visualizationTable", List.of())
        .with(Summaries.operatorsLinks(backend.settings()));
  }

  Fields workers() {
    List<Fields> workers =
        TopologyViews.info(topology, NumErrorsChoice.NONE).get_executors().stream()
            .map(TopologyPages::place)
            .distinct()
            .toList();
    return new Fields().with("hostPortList", workers).with(caller.logViewer());
  }

  Fields component(String id) {
    ComponentPageInfo page =
        new PageViews(topology, caller.wantsSystem()).component(id, caller.window());
    List<Fields> errors =
        page.get_errors().stream()
            .sorted(Comparator.comparingInt(ErrorInfo::get_error_time_secs))
            .map(error -> whereAndWhen(error).with("error", secrets.hideIn(error.get_error())))
            .toList();
    Fields fields =
        StormFormat.id(id)
            .with(common(id))
            .with("name", page.get_topology_name())
            .with("topologyId", topology.id())
            .with("encodedTopologyId", Utils.urlEncodeUtf8(topology.id()))
            .with("topologyStatus", page.get_topology_status())
            .with("componentType", page.get_component_type().name().toLowerCase(Locale.ROOT))
            .with("executors", page.get_num_executors())
            .with("tasks", page.get_num_tasks())
            .with(Resources.ofComponent(topology, id))
            .with("requestedGenericResources", "")
            .withEach("profilingAndDebuggingCapable profileActionEnabled", false)
            .with("profilerActive", List.of())
            .with("outputStats", rows(page.get_sid_to_output_stats(), TopologyPages::output))
            .with("executorStats", page.get_exec_stats().stream().map(this::executor).toList())
            .with("componentErrors", errors);
    List<Fields> windows = rows(page.get_window_to_stats(), TopologyPages::windowRow);
    return page.get_component_type() == ComponentType.SPOUT
        ? fields.with("spoutSummary", windows)
        : fields
            .with("boltStats", windows)
            .with("inputStats", rows(page.get_gsid_to_input_stats(), TopologyPages::input));
  }

  private Fields common(String eventScope) {
    Optional<Double> sampled =
        topology
            .control()
            .map(control -> control.eventPercents().get(eventScope))
            .filter(percent -> percent > 0);
    return new Fields()
        .with("user", caller.user())
        .with("window", caller.window())
        .with("windowHint", StormFormat.window(caller.window()))
        .with("debug", sampled.isPresent())
        .with("samplingPct", sampled.orElse(USUAL_SAMPLING_PERCENT))
        .with(Summaries.displayOfResources());
  }

  private static List<Fields> totals(TopologyStats stats) {
    return rows(
        stats.get_window_to_emitted(),
        (window, emitted) ->
            named(window)
                .with("emitted", emitted)
                .with("transferred", stats.get_window_to_transferred().get(window))
                .with("acked", stats.get_window_to_acked().get(window))
                .with("failed", stats.get_window_to_failed().get(window))
                .with(
                    "completeLatency",
                    decimal(
                        stats.get_window_to_complete_latencies_ms().getOrDefault(window, 0.0))));
  }

  private Fields worker(WorkerSummary worker) {
    return StormFormat.uptime(worker.get_uptime_secs())
        .with("supervisorId", "")
        .with("host", worker.get_host())
        .with("port", worker.get_port())
        .with("topologyId", worker.get_topology_id())
        .with("topologyName", worker.get_topology_name())
        .with("owner", worker.get_owner())
        .with("executorsTotal", worker.get_num_executors())
        .with("componentNumTasks", worker.get_component_to_num_tasks())
        .with("workerLogLink", caller.logLink(topology.id()))
        .with(
            Resources.assigned(
                Footprint.of(
                    List.of(found),
                    report ->
                        report.port() == worker.get_port()
                            && report.host().equals(worker.get_host()))));
  }

  private Fields componentRow(String id, ComponentAggregateStats stats) {
    boolean isSpout = stats.get_type() == ComponentType.SPOUT;
    Fields row =
        figures(stats)
            .with(isSpout ? "spoutId" : "boltId", id)
            .with(isSpout ? "encodedSpoutId" : "encodedBoltId", Utils.urlEncodeUtf8(id))
            .with("executors", stats.get_common_stats().get_num_executors())
            .with("tasks", stats.get_common_stats().get_num_tasks())
            .with(Resources.ofComponent(topology, id))
            .with("requestedGenericResourcesComp", "");
    if (!stats.is_set_last_error()) {
      return row.withEach("lastError errorHost errorWorkerLogLink", "")
          .withEach("errorPort errorTime errorLapsedSecs", null);
    }
    String error = secrets.hideIn(stats.get_last_error().get_error());
    return row.with(whereAndWhen(stats.get_last_error()))
        .with("lastError", error.substring(0, Math.min(error.length(), LAST_ERROR_LENGTH)));
  }

  /** Only here does Storm give a latency as a number. */
  private static Fields windowRow(String window, ComponentAggregateStats stats) {
    Fields row = named(window).with(figures(stats));
    return stats.get_type() == ComponentType.BOLT
        ? row
        : row.with("completeLatency", completeLatency(stats)).with("lastError", "");
  }

  private static Fields input(GlobalStreamId stream, ComponentAggregateStats stats) {
    Fields row = figures(stats);
    row.keySet().removeAll(List.of("emitted", "transferred", "capacity"));
    return row.with("component", stream.get_componentId())
        .with("encodedComponentId", Utils.urlEncodeUtf8(stream.get_componentId()))
        .with("stream", stream.get_streamId());
  }

  private static Fields output(String stream, ComponentAggregateStats stats) {
    Fields row = figures(stats);
    if (stats.get_type() == ComponentType.BOLT) {
      row.keySet().retainAll(List.of("emitted", "transferred"));
    }
    return row.with("stream", stream);
  }

  private Fields executor(ExecutorAggregateStats executor) {
    ExecutorSummary summary = executor.get_exec_summary();
    ExecutorInfo tasks = summary.get_executor_info();
    return StormFormat.id("[" + tasks.get_task_start() + "-" + tasks.get_task_end() + "]")
        .with(StormFormat.uptime(summary.get_uptime_secs()))
        .with(place(summary))
        .with(figures(executor.get_stats()))
        .with("workerLogLink", caller.logLink(topology.id()));
  }

  private Fields whereAndWhen(ErrorInfo error) {
    return new Fields()
        .with("errorTime", error.get_error_time_secs())
        .with("errorLapsedSecs", Instant.now().getEpochSecond() - error.get_error_time_secs())
        .with("errorHost", error.get_host())
        .with("errorPort", error.get_port())
        .with("errorWorkerLogLink", caller.logLink(topology.id()));
  }

  private static Fields figures(ComponentAggregateStats stats) {
    CommonAggregateStats counts = stats.get_common_stats();
    Fields figures =
        new Fields()
            .with("emitted", counts.get_emitted())
            .with("transferred", counts.get_transferred())
            .with("acked", counts.get_acked())
            .with("failed", counts.get_failed());
    if (stats.get_type() == ComponentType.SPOUT) {
      return figures.with("completeLatency", decimal(completeLatency(stats)));
    }
    BoltAggregateStats bolt = stats.get_specific_stats().get_bolt();
    return figures
        .with("executed", bolt.get_executed())
        .with("capacity", decimal(bolt.get_capacity()))
        .with("executeLatency", decimal(bolt.get_execute_latency_ms()))
        .with("processLatency", decimal(bolt.get_process_latency_ms()));
  }

  private static double completeLatency(ComponentAggregateStats spout) {
    return spout.get_specific_stats().get_spout().get_complete_latency_ms();
  }

  private static Fields place(ExecutorSummary executor) {
    return new Fields().with("host", executor.get_host()).with("port", executor.get_port());
  }

  private static Fields named(String window) {
    return new Fields().with("window", window).with("windowPretty", StormFormat.window(window));
  }

  private static <K extends Comparable<K>, V> List<Fields> rows(
      Map<K, V> entries, BiFunction<K, V, Fields> row) {
    return entries.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(entry -> row.apply(entry.getKey(), entry.getValue()))
        .toList();
  }
}
