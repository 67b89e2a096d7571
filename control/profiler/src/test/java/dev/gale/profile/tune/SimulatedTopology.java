package dev.gale.profile.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.config.GaleKeys;
import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.control.Observation.Flow;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.Shape;
import dev.gale.plan.Submission;
import dev.gale.profile.Loads;
import dev.gale.store.Document;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/**
 * The spout "source" and a row of bolts that block, with a clock that moves only when it is waited
 * for. It makes up what workers would sample, a little off each time. What it cannot take stays in
 * its source as a backlog.
 */
final class SimulatedTopology implements Tunable, Tuner.Listener {
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final double NOISE = 0.05;

  /** A change of shape. */
  record Resize(Duration at, Shape shape) {}

  final List<Resize> resizes = new ArrayList<>();
  final List<String> lines = new ArrayList<>();
  final List<Shape> kept = new ArrayList<>();
  final Map<String, Object> conf = Utils.readDefaultConfig();

  /** The tuples a second that reach the source, by the time since the start. */
  ToDoubleFunction<Duration> demand = time -> 1e9;

  /** What the bolts wait for serves no more than this, and so takes longer for more callers. */
  double serviceLimit = Double.POSITIVE_INFINITY;

  /** Runs before each measurement, and may throw. */
  Runnable beforeMeasuring = () -> {};

  double backlog;
  Duration time = Duration.ZERO;
  Shape shape = new Shape(new TreeMap<>(Map.of("source", new Shape.Size(1, 1, 1000, null))));

  private final Map<String, Double> secondsPerTuple = new LinkedHashMap<>();
  private final Set<String> keyed = new HashSet<>();
  private final Map<Shape, Plan> plans = new HashMap<>();
  private final Random random = new Random(1);

  SimulatedTopology bolt(String id, int executors, int tasks, double millis) {
    secondsPerTuple.put(id, millis / 1000);
    shape = shape.with(id, new Shape.Size(executors, tasks, 0, null));
    return this;
  }

  SimulatedTopology keyedBolt(String id, int executors, int tasks, double millis) {
    keyed.add(id);
    return bolt(id, executors, tasks, millis);
  }

  void maxPending(int limit) {
    shape = shape.with("source", shape.sizeOf("source").withMaxPending(limit));
  }

  int executorsOf(String id) {
    return shape.sizeOf(id).executors();
  }

  double capacity() {
    double latency = secondsPerTuple.values().stream().mapToDouble(s -> s).sum();
    return Math.min(
        serviceLimit, Math.min(boltsCapacity(), shape.sizeOf("source").maxPending() / latency));
  }

  private double boltsCapacity() {
    double capacity = Double.POSITIVE_INFINITY;
    for (var bolt : secondsPerTuple.entrySet()) {
      Shape.Size size = shape.sizeOf(bolt.getKey());
      double largestShare = Math.ceil((double) size.tasks() / size.executors()) / size.tasks();
      capacity = Math.min(capacity, 1 / (bolt.getValue() * largestShare));
    }
    return capacity;
  }

  /** Returns the mean rate. */
  private double advance(Duration length, double capacity) {
    double done = 0;
    for (long second = 0; second < length.toSeconds(); second++) {
      backlog += demand.applyAsDouble(time);
      double taken = Math.min(backlog, capacity);
      backlog -= taken;
      done += taken;
      time = time.plusSeconds(1);
    }
    return done / length.toSeconds();
  }

  @Override
  public Loads measure(Duration length) {
    beforeMeasuring.run();
    double capacity = capacity();
    double rate = advance(length, capacity);
    boolean isHeldBack = rate > 0.99 * capacity;
    double slowdown = isHeldBack && capacity == serviceLimit ? boltsCapacity() / capacity : 1;
    rate *= 1 + NOISE * (random.nextDouble() - 0.5);
    Plan plan = plans.computeIfAbsent(shape, unused -> plan());
    List<OfExecutor> executors = new ArrayList<>();
    for (PlannedExecutor planned : plan.executors()) {
      double own = rate * planned.tasks().size() / shape.sizeOf(planned.component()).tasks();
      double busy = own * slowdown * secondsPerTuple.getOrDefault(planned.component(), 0.0);
      Map<Activity, Double> shares =
          planned.isSpout()
              ? Map.of(isHeldBack ? Activity.AT_MAX_PENDING : Activity.IDLE, 1.0)
              : Map.of(Activity.WAITING, Math.min(1, busy * (1 + NOISE * random.nextGaussian())));
      Flow flow = new Flow(own, own, own, own, planned.isSpout() && !isHeldBack ? 100 : 0);
      executors.add(
          new OfExecutor(
              planned.index(), shares, List.of(), own * 2e-6, 0, 0, flow, flow, 0, List.of()));
    }
    var jvm = new Observation.Jvm("here", 7, 8, 1, 0.2, 0, 0, 0, 1 << 30);
    Loads loads = Loads.of(plan, List.of(new Observation(jvm, executors)));
    return Loads.of(Document.decode("The reply", Document.encode(loads.toJson())));
  }

  private Plan plan() {
    TopologyBuilder builder = new TopologyBuilder();
    Shape.Size spout = shape.sizeOf("source");
    builder
        .setSpout("source", new TestWordSpout(), spout.executors())
        .setNumTasks(spout.tasks())
        .setMaxSpoutPending(spout.maxPending());
    String source = "source";
    for (String id : secondsPerTuple.keySet()) {
      Shape.Size size = shape.sizeOf(id);
      BoltDeclarer bolt =
          builder.setBolt(id, new TestWordCounter(), size.executors()).setNumTasks(size.tasks());
      if (size.chain() != null) {
        bolt.addConfiguration(GaleKeys.CHAIN, size.chain());
      }
      if (keyed.contains(id)) {
        bolt.fieldsGrouping(source, new Fields("word"));
      } else {
        bolt.shuffleGrouping(source);
      }
      source = id;
    }
    conf.putAll(Map.of(Config.STORM_ID, "test-1-1", Config.TOPOLOGY_NAME, "test"));
    try {
      return Plan.of(new Submission(conf, builder.createTopology()));
    } catch (InvalidTopologyException e) {
      throw new AssertionError(e.get_msg(), e);
    }
  }

  @Override
  public void resize(Shape from, Shape to, boolean mustDrain) {
    assertThat(from).isEqualTo(shape);
    shape = to;
    resizes.add(new Resize(time, to));
    advance(PAUSE, 0);
  }

  @Override
  public Instant now() {
    return Instant.EPOCH.plus(time);
  }

  @Override
  public void sleep(Duration length) {
    advance(length, capacity());
  }

  @Override
  public void say(String line) {
    lines.add(line);
  }

  @Override
  public void kept(Shape better) {
    kept.add(better);
  }

  Tuner tuner(int maxExecutors, String... allowed) {
    return new Tuner(
        this, new Bounds(Set.of(allowed), 1, maxExecutors, 10_000), Duration.ofSeconds(10), this);
  }
}
