package dev.gale.conformance.plugins;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.FlinkEngine;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.metrics2.reporters.StormReporter;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // Metrics v1 is deprecated, and widely used.
public class MetricsV2Test extends ConformanceTest {
  /** Records each new {@code name=count}. */
  public static final class Reporter implements StormReporter {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Set<String> seen = new HashSet<>();
    private MetricRegistry registry;
    private Probe<String> lines;

    @Override
    public void prepare(
        MetricRegistry registry, Map<String, Object> conf, Map<String, Object> own) {
      this.registry = registry;
      lines = new Probe<>((String) own.get("probe"));
    }

    @Override
    public void start() {
      var unused = timer.scheduleWithFixedDelay(this::report, 0, 200, TimeUnit.MILLISECONDS);
    }

    private void report() {
      registry.getCounters().entrySet().stream()
          .map(counter -> counter.getKey() + "=" + counter.getValue().getCount())
          .filter(seen::add)
          .forEach(lines::add);
    }

    @Override
    public void stop() {
      timer.shutdown();
    }

    @Override
    public void close() {}
  }

  /** Records each new {@code component/name}, with the value if it is a whole number. */
  public static final class Consumer implements IMetricsConsumer {
    private final Set<String> seen = new HashSet<>();
    private Probe<String> lines;

    @Override
    public void prepare(
        Map<String, Object> conf, Object probe, TopologyContext context, IErrorReporter errors) {
      lines = new Probe<>((String) probe);
    }

    @Override
    public void handleDataPoints(TaskInfo info, Collection<DataPoint> points) {
      for (DataPoint point : points) {
        boolean isCount = point.value instanceof Long && info.srcTaskId > 0;
        String line = info.srcComponentId + "/" + point.name + (isCount ? "=" + point.value : "");
        if (!info.srcComponentId.matches("__(acker|metrics).*") && seen.add(line)) {
          lines.add(line);
        }
      }
    }

    @Override
    public void cleanup() {}
  }

  /** Has metrics of each kind, and fails every fifth input. A closed gate makes it crash once. */
  private static ScriptedBolt measuring(Gate mayStart) {
    return new ScriptedBolt(
            (task, input) -> {
              ((Counter) task.context().getTaskData("seen")).inc();
              if (input.getInteger(0) % 5 == 0) {
                task.out().fail(input);
              } else {
                task.out().ack(input);
              }
            })
        .onPrepare(
            task -> {
              task.context().setTaskData("seen", task.context().registerCounter("seen"));
              task.context().registerGauge("level", () -> 7L);
              task.context().registerTimer("pause").update(2, TimeUnit.SECONDS);
              task.context().registerMetric("shelf", () -> new HashMap<>(Map.of("books", 3)), 1);
              if (!mayStart.isOpen()) {
                mayStart.open();
                throw new IllegalStateException("Not yet");
              }
            });
  }

  @Test
  void reportersAndConsumersGetTheTopologysMetricsAndStormsBuiltInOnes() throws Exception {
    Probe<String> reported = new Probe<>();
    Probe<String> consumed = new Probe<>();
    conf.setNumAckers(1);
    conf.setFallBackOnJavaSerialization(true);
    conf.put(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK, true);
    conf.put(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS, 1);
    conf.put(
        Config.TOPOLOGY_METRICS_REPORTERS,
        List.of(Map.of("class", Reporter.class.getName(), "probe", reported.id())));
    conf.put(
        Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
        List.of(
            Map.of(
                "class",
                Consumer.class.getName(),
                "argument",
                consumed.id(),
                "parallelism.hint",
                1)));
    builder.setSpout("spout", Spouts.tracked(50));
    Gate open = new Gate();
    open.open();
    builder.setBolt("bolt", measuring(open)).shuffleGrouping("spout");
    String id = submit().id();

    eventually(
        () ->
            assertThat(consumed.values())
                .contains(
                    "bolt/seen=50",
                    "bolt/level=7",
                    "bolt/pause.count=1",
                    "bolt/pause.p99",
                    "bolt/shelf",
                    "bolt/__execute-count-spout:default=50",
                    "bolt/__ack-count-spout:default=40",
                    "bolt/__fail-count-spout:default=10",
                    "bolt/__execute-latency-spout:default",
                    "bolt/__process-latency-spout:default",
                    "bolt/__capacity",
                    "bolt/__reported-error-count=0",
                    "spout/__emit-count-default=50",
                    "spout/__emit-count-default.m1_rate",
                    "spout/__transfer-count-default=50",
                    "spout/__ack-count-default=40",
                    "spout/__complete-latency-default",
                    "spout/__skipped-max-spout-ms=0",
                    "__system/memory.heap.used",
                    "__system/uptimeSecs"));
    eventually(
        () ->
            assertThat(reported.values())
                .anyMatch(
                    l ->
                        l.matches(
                            "storm\\.topology\\." + id + "\\.[^.]+\\.bolt\\.3\\.\\d+-seen=50"))
                .anyMatch(
                    l ->
                        l.matches(
                            "storm\\.worker\\."
                                + id
                                + "\\.[^.]+\\.spout\\.default\\.4\\.\\d+-__ack-count-default=40")));
  }

  @Test
  @Tag(Engine.NOT_ON_STORM)
  void flinkShowsBothKindsOfMetricAlsoAfterTheBoltHasRestarted() throws Exception {
    expectErrors();

    conf.setNumWorkers(1);
    builder.setSpout("spout", Spouts.tracked(50));
    builder.setBolt("bolt", measuring(new Gate())).shuffleGrouping("spout");
    RunningTopology topology = submit();
    String prefix = "storm_component.bolt.storm_task.2.";

    eventually(
        () ->
            assertThat(flinkMetrics(topology.name(), prefix))
                .contains("seen=50", "level=7", "shelf_books=3", "__ack-count-spout_default=40"));
  }

  /** As text: a method's signature must name only types that a worker can load. */
  private List<String> flinkMetrics(String topology, String prefix) {
    FlinkEngine flink = (FlinkEngine) engine();
    String job = flink.jobPath(topology);
    String head = flink.rest().get(job).path("vertices").get(0).path("id").asText();
    String metrics = job + "/vertices/" + head + "/subtasks/0/metrics";
    List<String> ids = new ArrayList<>(flink.rest().get(metrics).findValuesAsText("id"));
    ids.removeIf(id -> !id.contains(prefix));
    List<String> shown = new ArrayList<>();
    for (var metric : flink.rest().get(metrics + "?get=" + String.join(",", ids))) {
      String id = metric.path("id").asText();
      shown.add(
          id.substring(id.indexOf(prefix) + prefix.length()) + "=" + metric.path("value").asText());
    }
    return shown;
  }
}
