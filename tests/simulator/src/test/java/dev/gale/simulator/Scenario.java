package dev.gale.simulator;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.config.GaleKeys;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import dev.gale.secrets.ErrorMask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** A random topology and its settings. */
final class Scenario {
  static final String KAFKA = "kafka";
  static final String MEMORY = "memory";
  static final String BACK = "back";
  static final Fields FIELDS = new Fields("id");

  private static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();
  private static final int TIMEOUT_SECONDS = 1;

  final Plan plan;
  final Deployment deployment;
  final ErrorMask errorMask;
  final List<String> spouts;
  final long timeoutNanos;

  private final Random random;

  /** A row of single executors, which chain. By chance alone few would. */
  private final boolean isChain;

  private final TopologyBuilder builder = new TopologyBuilder();
  private final Map<List<String>, Integer> copiesByStream = new HashMap<>();
  private final StringBuilder description = new StringBuilder();

  Scenario(Random random) {
    this.random = random;
    isChain = oneIn(8);
    spouts =
        anyOf(List.of(List.of(KAFKA), List.of(KAFKA), List.of(MEMORY), List.of(KAFKA, MEMORY)));
    for (String spout : spouts) {
      int executors = someExecutors();
      builder
          .setSpout(
              spout, spout.equals(KAFKA) ? new TopicSpout.Form() : new MemorySpout(), executors)
          .setNumTasks(executors + (oneIn(4) ? 1 : 0));
    }
    boolean hasState = !oneIn(3);
    addBolts(hasState);
    boolean hasTimeouts = oneIn(3);
    timeoutNanos = hasTimeouts ? TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS) : Long.MAX_VALUE;
    Map<String, Object> settings = new HashMap<>();
    settings.put(Config.TOPOLOGY_WORKERS, anyOf(List.of(1, 2, 2, 2, 3, 3)));
    settings.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, hasTimeouts);
    settings.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, anyOf(List.of(2, 4, 8, 16, 256)));
    settings.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, anyOf(List.of(0, 0, 3, 10)));
    settings.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, !oneIn(3));
    if (hasTimeouts) {
      // Not in every run, as ticks would make up for a lost wake-up, like timeouts.
      settings.put(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    }
    settings.put(GaleKeys.CHAIN, isChain || oneIn(2));
    settings.put(GaleKeys.CHECKPOINT_ACKS, !hasState && oneIn(3));
    if (oneIn(2)) {
      settings.put(GaleKeys.STATE_CACHE_MB, 0); // Every change is written as soon as it may be.
    }
    description.append(settings);
    plan = planWith(settings);
    errorMask = new ErrorMask(plan.submission());
    byte[] control = new Control(true, Map.of()).toBytes();
    deployment = plan.toDeployment(ClassPath.INHERITED, WorkerSetup.DEFAULT, control);
  }

  private int someExecutors() {
    return isChain ? 1 : 1 + random.nextInt(2);
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void addBolts(boolean hasState) {
    int count = 2 + random.nextInt(3);
    int stateful = hasState ? random.nextInt(count) : -1;
    int loopStart = !isChain && oneIn(3) ? random.nextInt(count) / 2 : count;
    int loopEnd = loopStart + random.nextInt(Math.max(1, Math.min(3, count - loopStart)));
    List<String> earlier = new ArrayList<>(spouts);
    for (int i = 0; i < count; i++) {
      String name = "bolt" + i;
      var habits = new RelayBolt.Habits(oneIn(6) ? 2 : 1, oneIn(10) ? 3 : 1, oneIn(8));
      boolean counts = i == stateful || (hasState && oneIn(4));
      int executors = someExecutors();
      int tasks = executors + (oneIn(4) ? 1 : 0);
      BoltDeclarer bolt =
          counts
              ? builder.setBolt(name, new CountingBolt(habits), executors)
              : builder.setBolt(name, new RelayBolt(habits), executors);
      bolt.setNumTasks(tasks);
      description.append("%s%s %s takes".formatted(name, counts ? " with state" : "", habits));
      List<String> sources = i == 0 ? spouts : someOf(earlier);
      if (i > loopStart && i <= loopEnd) {
        sources = List.of("bolt" + (i - 1));
      } else if (i == loopEnd + 1 && loopEnd > loopStart) {
        // It holds back one end of the loop, while the other may need that one to reach its marker.
        sources = List.of("bolt" + loopStart, "bolt" + loopEnd);
      }
      for (String source : sources) {
        subscribe(bolt, tasks, source, Utils.DEFAULT_STREAM_ID);
      }
      if (i == loopStart) {
        subscribe(bolt, tasks, "bolt" + loopEnd, BACK);
      }
      description.append('\n');
      earlier.add(name);
    }
  }

  private List<String> someOf(List<String> components) {
    if (isChain || oneIn(2)) {
      return List.of(components.get(components.size() - 1));
    }
    List<String> shuffled = new ArrayList<>(components);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, 1 + random.nextInt(2));
  }

  private void subscribe(BoltDeclarer bolt, int tasks, String source, String stream) {
    String grouping = anyOf(List.of("shuffle", "shuffle", "fields", "fields", "local", "all"));
    switch (grouping) {
      case "shuffle" -> bolt.shuffleGrouping(source, stream);
      case "fields" -> bolt.fieldsGrouping(source, stream, FIELDS);
      case "local" -> bolt.localOrShuffleGrouping(source, stream);
      default -> bolt.allGrouping(source, stream);
    }
    copiesByStream.merge(List.of(source, stream), grouping.equals("all") ? tasks : 1, Integer::sum);
    description.append(" %s/%s by %s".formatted(source, stream, grouping));
  }

  private Plan planWith(Map<String, Object> settings) {
    Map<String, Object> conf = new HashMap<>(DEFAULTS);
    conf.putAll(settings);
    conf.put(Config.STORM_ID, "simulated-1-1");
    conf.put(Config.TOPOLOGY_NAME, "simulated");
    conf.put(Config.TOPOLOGY_ACKER_EXECUTORS, 1);
    conf.put(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, TIMEOUT_SECONDS);
    StormTopology topology = builder.createTopology();
    SpoutSpec added = topology.get_spouts().get(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
    if (added != null) {
      added.get_common().set_json_conf("{\"%s\": 1}".formatted(Config.TOPOLOGY_TASKS));
    }
    try {
      return Plan.of(new Submission(conf, topology));
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException(e.get_msg(), e);
    }
  }

  /** How many tasks get each tuple of this stream. */
  int copiesOf(String component, String stream) {
    return copiesByStream.getOrDefault(List.of(component, stream), 0);
  }

  /** Flink keeps each subtask's state apart, so a worker with checkpoints keeps to its own. */
  boolean workersMayChangeSubtask() {
    return !plan.state().isCheckpointed() && plan.workers() > 1;
  }

  @Override
  public String toString() {
    return description
        + "\n"
        + plan.executors().stream().map(e -> e + " in worker " + e.worker()).toList();
  }
}
