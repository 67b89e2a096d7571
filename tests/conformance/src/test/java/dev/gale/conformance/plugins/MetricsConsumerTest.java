package dev.gale.conformance.plugins;

import static dev.gale.conformance.kit.Waiting.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.metric.api.CountMetric;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // Metrics v1 is deprecated, and widely used.
public class MetricsConsumerTest extends ConformanceTest {

  private record Point(String component, int task, int interval, long value)
      implements Serializable {}

  public static final class Consumer implements IMetricsConsumer {
    private Probe<Point> points;

    @Override
    public void prepare(
        Map<String, Object> conf, Object probeId, TopologyContext context, IErrorReporter errors) {
      points = new Probe<>((String) probeId);
    }

    @Override
    public void handleDataPoints(TaskInfo info, Collection<DataPoint> data) {
      for (DataPoint point : data) {
        if (point.name.equals("seen")) {
          points.add(
              new Point(
                  info.srcComponentId,
                  info.srcTaskId,
                  info.updateIntervalSecs,
                  (Long) point.value));
        }
      }
    }

    @Override
    public void cleanup() {}
  }

  @Test
  void consumerGetsEachTasksCountsAndHasATaskIdOfItsOwn() throws Exception {
    Probe<Point> points = new Probe<>();
    conf.setNumAckers(1);
    conf.setNumWorkers(3);
    // A data point holds an empty map of a class that Storm does not register.
    conf.setFallBackOnJavaSerialization(true);
    // Config.registerMetricsConsumer writes a name that a nested class cannot be loaded by.
    conf.put(
        Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
        List.of(
            Map.of(
                "class",
                Consumer.class.getName(),
                "argument",
                points.id(),
                "parallelism.hint",
                1)));
    builder.setSpout("spout", Spouts.untracked(25));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                    (task, input) -> ((CountMetric) task.context().getTaskData("seen")).incr())
                .onPrepare(
                    task ->
                        task.context()
                            .setTaskData(
                                "seen",
                                task.context().registerMetric("seen", new CountMetric(), 1))),
            2)
        .allGrouping("spout");
    submit();

    eventually(
        () ->
            assertThat(
                    points.values().stream().collect(toMap(Point::task, Point::value, Long::sum)))
                .isEqualTo(Map.of(3, 25L, 4, 25L)));
    assertThat(points.values())
        .extracting(Point::component, Point::interval)
        .containsOnly(tuple("bolt", 1));
  }

  @Test
  void registeringAMetricAfterPrepareIsRefused() throws Exception {
    Probe<String> result = new Probe<>();
    builder.setSpout("spout", Spouts.untracked(1));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  try {
                    task.context().registerMetric("late", new CountMetric(), 1);
                    result.add("accepted");
                  } catch (RuntimeException e) {
                    result.add("refused");
                  }
                }))
        .shuffleGrouping("spout");
    submit();

    assertThat(result.awaitFirst()).isEqualTo("refused");
  }
}
