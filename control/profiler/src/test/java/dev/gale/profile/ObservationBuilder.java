package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.control.Observation.Flow;
import dev.gale.control.Observation.Holding;
import dev.gale.control.Observation.Jvm;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.control.Observation.Site;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.Submission;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.trident.spout.RichSpoutBatchExecutor;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Made-up observations of a topology whose spout is "source". What is not said of it is idle. */
final class ObservationBuilder {
  final Map<String, Object> conf = Utils.readDefaultConfig();
  Jvm jvm = new Jvm("here", 7, 8, 1, 0.2, 0.01, 5, 100 << 20, 1 << 30);

  private final TopologyBuilder builder = new TopologyBuilder();
  private final Map<String, List<Seen>> seen = new HashMap<>();

  /** One executor. */
  static final class Seen {
    private final Map<Activity, Double> time = new EnumMap<>(Activity.class);
    private final List<Site> sites = new ArrayList<>();
    final List<Holding> holdings = new ArrayList<>();
    double tuples = 100;
    double acked = 100;
    double cores = 0.01;
    double emitted;
    double queueGrowth;
    double queued;
    double emptyCalls;
    double allocated;
    long timedOut;

    void spends(double share, Activity activity, String frame) {
      spends(share, activity);
      sites.add(new Site(activity, frame, share));
    }

    void spends(double share, Activity activity) {
      time.put(activity, share);
    }

    private OfExecutor of(PlannedExecutor planned) {
      Flow flow =
          planned.isSpout()
              ? new Flow(tuples, 0, 0, acked, emptyCalls)
              : new Flow(emitted, tuples + queueGrowth, tuples, acked, 0);
      return new OfExecutor(
          planned.index(), time, sites, cores, allocated, queued, flow, flow, timedOut, holdings);
    }
  }

  ObservationBuilder() {
    conf.putAll(Map.of(Config.STORM_ID, "test-1-1", Config.TOPOLOGY_NAME, "test"));
    builder.setSpout("source", new TestWordSpout(), 1).setNumTasks(1);
    seen.put("source", List.of(new Seen()));
  }

  Seen spout() {
    return executor("source", 0);
  }

  Seen executor(String component, int index) {
    return seen.getOrDefault(component, List.of()).get(index);
  }

  private static final class Stateful extends BaseStatefulBolt<KeyValueState<String, Long>> {
    @Override
    public void initState(KeyValueState<String, Long> state) {}

    @Override
    public void execute(Tuple input) {}
  }

  BoltDeclarer statefulBolt(String id, int tasks) {
    seen.put(id, List.of(new Seen()));
    seen.put(CheckpointSpout.CHECKPOINT_COMPONENT_ID, List.of(new Seen()));
    return builder.setBolt(id, new Stateful(), 1).setNumTasks(tasks);
  }

  BoltDeclarer bolt(String id, int executors, Consumer<Seen> each) {
    List<Seen> all = new ArrayList<>();
    for (int i = 0; i < executors; i++) {
      all.add(new Seen());
    }
    all.forEach(each);
    seen.put(id, all);
    return builder.setBolt(id, new TestWordCounter(), executors).setNumTasks(executors);
  }

  /** A bolt that is told of batches, as Trident's spouts are. */
  void batches(String id, Consumer<Seen> each) {
    builder.setSpout(
        "$mastercoord",
        new MasterBatchCoordinator(
            List.of("id"), List.of(new RichSpoutBatchExecutor(new TestWordSpout()))));
    seen.put("$mastercoord", List.of(new Seen()));
    bolt(id, 1, each)
        .shuffleGrouping("source")
        .allGrouping("$mastercoord", MasterBatchCoordinator.BATCH_STREAM_ID);
  }

  Profile diagnose() throws InvalidTopologyException {
    StormTopology topology = builder.createTopology();
    // Nimbus would give a task count to the spout that Storm adds for stateful bolts.
    topology
        .get_spouts()
        .values()
        .forEach(s -> s.get_common().set_json_conf("{\"topology.tasks\":1}"));
    Plan plan = Plan.of(new Submission(conf, topology));
    List<OfExecutor> executors = new ArrayList<>();
    for (PlannedExecutor planned : plan.executors()) {
      int index = plan.executorsOf(planned.component()).indexOf(planned);
      executors.add(executor(planned.component(), index).of(planned));
    }
    return Diagnosis.of(plan, List.of(new Observation(jvm, executors)));
  }
}
