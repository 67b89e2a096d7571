package org.apache.storm;

import static java.util.Objects.requireNonNullElse;

import dev.gale.localmode.Polling;
import dev.gale.localmode.Traffic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.com.google.common.primitives.Ints;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.MkClusterParam;
import org.apache.storm.testing.MkTupleParam;
import org.apache.storm.testing.TestJob;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.testing.TupleCaptureBolt;
import org.apache.storm.thrift.TException;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/** Stands in for storm-server's helpers for tests of topologies. */
public class Testing {
  public static final int TEST_TIMEOUT_MS =
      requireNonNullElse(
          Ints.tryParse(System.getenv().getOrDefault("STORM_TEST_TIMEOUT_MS", "")), 10_000);

  public interface Condition {
    boolean exec();
  }

  /** A topology with one more bolt, which keeps all that the others emit. */
  public static final class CapturedTopology<T> {
    public final T topology;
    public final TupleCaptureBolt capturer;

    public CapturedTopology(T topology, TupleCaptureBolt capturer) {
      this.topology = topology;
      this.capturer = capturer;
    }
  }

  public static void withLocalCluster(TestJob job) {
    withLocalCluster(new MkClusterParam(), job);
  }

  public static void withLocalCluster(MkClusterParam options, TestJob job) {
    runOn(builderOf(options), job);
  }

  public static void withSimulatedTimeLocalCluster(TestJob job) {
    withSimulatedTimeLocalCluster(new MkClusterParam(), job);
  }

  public static void withSimulatedTimeLocalCluster(MkClusterParam options, TestJob job) {
    runOn(builderOf(options).withSimulatedTime(), job);
  }

  public static void withTrackedCluster(TestJob job) {
    withTrackedCluster(new MkClusterParam(), job);
  }

  public static void withTrackedCluster(MkClusterParam options, TestJob job) {
    runOn(builderOf(options).withSimulatedTime().withTracked(), job);
  }

  /** Takes the keys of Storm's old Clojure helpers. */
  public static ILocalCluster getLocalCluster(Map<String, Object> options) {
    if (options.get("inimbus") != null) {
      throw new UnsupportedOperationException(
          "inimbus replaces a part of Storm's scheduler, which Gale does not run. Remove it.");
    }
    var builder =
        new LocalCluster.Builder().withNimbusDaemon((Boolean) options.get("nimbus-daemon"));
    if (options.get("daemon-conf") instanceof Map<?, ?> conf) {
      conf.forEach((key, value) -> builder.withDaemonConf((String) key, value));
    }
    try {
      return builder.build();
    } catch (Exception e) {
      throw new RuntimeException(e);
    }
  }

  private static LocalCluster.Builder builderOf(MkClusterParam options) {
    return new LocalCluster.Builder()
        .withDaemonConf(options.getDaemonConf())
        .withNimbusDaemon(options.isNimbusDaemon());
  }

  private static void runOn(LocalCluster.Builder builder, TestJob job) {
    try (LocalCluster cluster = builder.build()) {
      job.run(cluster);
    } catch (Exception e) {
      throw new RuntimeException(e); // Tests expect their own exception as the cause.
    }
  }

  public static void withSimulatedTime(Runnable code) {
    try (var unused = new Time.SimulatedTime()) {
      code.run();
    }
  }

  public static void advanceClusterTime(ILocalCluster cluster, Integer seconds)
      throws InterruptedException {
    cluster.advanceClusterTime(seconds);
  }

  public static void advanceClusterTime(ILocalCluster cluster, Integer seconds, Integer step)
      throws InterruptedException {
    cluster.advanceClusterTime(seconds, step);
  }

  /** Lets ten simulated seconds pass, if time is simulated. */
  public static void simulateWait(ILocalCluster cluster) throws InterruptedException {
    if (Time.isSimulating()) {
      cluster.advanceClusterTime(10);
    }
  }

  public static void whileTimeout(Condition condition, Runnable body) {
    whileTimeout(TEST_TIMEOUT_MS, condition, body);
  }

  public static void whileTimeout(long timeoutMillis, Condition condition, Runnable body) {
    Polling.await(timeoutMillis, () -> condition + " still holds", () -> !condition.exec(), body);
  }

  public static Map<String, List<FixedTuple>> completeTopology(
      ILocalCluster cluster, StormTopology topology) throws InterruptedException, TException {
    return completeTopology(cluster, topology, new CompleteTopologyParam());
  }

  public static Map<String, List<FixedTuple>> completeTopology(
      ILocalCluster cluster, StormTopology topology, CompleteTopologyParam options)
      throws InterruptedException, TException {
    return new Completion(cluster, options).run(topology);
  }

  public static CapturedTopology<StormTopology> captureTopology(StormTopology original) {
    Map<GlobalStreamId, Grouping> everyStream = new HashMap<>();
    for (var component : StormCommon.allComponents(original).entrySet()) {
      StormCommon.getComponentCommon(component.getValue())
          .get_streams()
          .forEach(
              (stream, info) ->
                  everyStream.put(
                      new GlobalStreamId(component.getKey(), stream),
                      info.is_direct()
                          ? Thrift.prepareDirectGrouping()
                          : Thrift.prepareGlobalGrouping()));
    }
    TupleCaptureBolt capturer = new TupleCaptureBolt();
    Bolt bolt =
        Thrift.prepareSerializedBoltDetails(everyStream, capturer, new HashMap<>(), null, null);
    StormTopology extended = original.deepCopy();
    extended.put_to_bolts(Utils.uuid(), bolt);
    return new CapturedTopology<>(extended, capturer);
  }

  public static List<List<Object>> readTuples(
      Map<String, List<FixedTuple>> results, String component) {
    return readTuples(results, component, Utils.DEFAULT_STREAM_ID);
  }

  public static List<List<Object>> readTuples(
      Map<String, List<FixedTuple>> results, String component, String stream) {
    return results.getOrDefault(component, List.of()).stream()
        .filter(tuple -> stream.equals(tuple.stream))
        .map(tuple -> tuple.values)
        .collect(Collectors.toCollection(ArrayList::new)); // Tests sort it.
  }

  public static TrackedTopology mkTrackedTopology(ILocalCluster cluster, StormTopology topology) {
    return new TrackedTopology(topology, cluster);
  }

  public static CapturedTopology<TrackedTopology> trackAndCaptureTopology(
      ILocalCluster cluster, StormTopology topology) {
    CapturedTopology<StormTopology> plain = captureTopology(topology);
    return new CapturedTopology<>(mkTrackedTopology(cluster, plain.topology), plain.capturer);
  }

  public static void trackedWait(TrackedTopology tracked) {
    tracked.trackedWait();
  }

  public static void trackedWait(TrackedTopology tracked, Integer emits) {
    tracked.trackedWait(emits);
  }

  public static void trackedWait(TrackedTopology tracked, Integer emits, Integer timeoutMillis) {
    tracked.trackedWait(emits, timeoutMillis);
  }

  public static void trackedWait(CapturedTopology<TrackedTopology> captured) {
    trackedWait(captured.topology);
  }

  public static void trackedWait(CapturedTopology<TrackedTopology> captured, Integer emits) {
    trackedWait(captured.topology, emits);
  }

  public static void trackedWait(
      CapturedTopology<TrackedTopology> captured, Integer emits, Integer timeoutMillis) {
    trackedWait(captured.topology, emits, timeoutMillis);
  }

  public static int globalAmt(String trackId, String counter) {
    return Traffic.byId(trackId).count(counter);
  }

  public static <T> boolean isEvery(Collection<T> items, Predicate<T> test) {
    return items.stream().allMatch(test);
  }

  public static <T> Map<T, Integer> multiset(Collection<T> items) {
    Map<T, Integer> counts = new HashMap<>();
    items.forEach(item -> counts.merge(item, 1, Integer::sum));
    return counts;
  }

  public static <T> boolean multiseteq(Collection<T> one, Collection<T> other) {
    boolean areEqual = multiset(one).equals(multiset(other));
    if (!areEqual) {
      LoggerFactory.getLogger(Testing.class).info("{} is not {}", multiset(one), multiset(other));
    }
    return areEqual;
  }

  public static Tuple testTuple(List<Object> values) {
    return testTuple(values, new MkTupleParam());
  }

  /**
   * A tuple from task 1 of "component" with field1, field2 and so on, unless the options say
   * otherwise.
   */
  public static Tuple testTuple(List<Object> values, MkTupleParam options) {
    int task = 1;
    String component = requireNonNullElse(options.getComponent(), "component");
    String stream = requireNonNullElse(options.getStream(), Utils.DEFAULT_STREAM_ID);
    List<String> fields =
        requireNonNullElse(
            options.getFields(),
            IntStream.rangeClosed(1, values.size()).mapToObj(n -> "field" + n).toList());
    GeneralTopologyContext context =
        new GeneralTopologyContext(
            null,
            ConfigUtils.readStormConfig(),
            Map.of(task, component),
            Map.of(component, List.of(task)),
            Map.of(component, Map.of(stream, new Fields(fields))),
            "test-storm-id");
    return new TupleImpl(context, values, component, task, stream);
  }
}
