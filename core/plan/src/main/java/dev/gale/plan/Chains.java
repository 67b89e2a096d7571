package dev.gale.plan;

import dev.gale.config.GaleKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.com.google.common.collect.BiMap;
import org.apache.storm.shade.com.google.common.collect.HashBiMap;
import org.apache.storm.shade.com.google.common.collect.Maps;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;

/**
 * The bolts that run on the threads of the component before them. Each executor of such a follower
 * takes the tuples of one executor of its leader, by call.
 */
public final class Chains {
  /** Each member adds to one thread's stack. */
  private static final int MAX_LENGTH = 32;

  private final Submission submission;
  private final StormTopology system;
  private final StatePlan state;
  private final List<Edge> edges;
  private final Map<String, List<List<Integer>>> runs;
  private final BiMap<String, String> leaderByFollower = HashBiMap.create();

  /** {@code runs} has the tasks of each executor of each component. */
  Chains(
      Submission submission,
      StormTopology system,
      StatePlan state,
      List<Edge> edges,
      Map<String, List<List<Integer>>> runs) {
    this.submission = submission;
    this.system = system;
    this.state = state;
    this.edges = edges;
    this.runs = runs;
  }

  /** Chains those that ask for it themselves, and then, if the topology does, all that it can. */
  void linkAsAsked(List<String> flowOrder) throws InvalidTopologyException {
    boolean isForAll = Boolean.TRUE.equals(submission.conf().get(GaleKeys.CHAIN));
    Map<String, Object> components = StormCommon.allComponents(system);
    List<String> undecided = new ArrayList<>();
    for (String bolt : flowOrder) {
      Object own = StormCommon.componentConf(components.get(bolt)).get(GaleKeys.CHAIN);
      if (own == null) {
        undecided.add(bolt);
      } else if (!(own instanceof Boolean)) {
        throw new WrappedInvalidTopologyException(
            "%s of '%s' must be true or false, without quotes.".formatted(GaleKeys.CHAIN, bolt));
      }
      if (Boolean.TRUE.equals(own)) {
        Optional<String> obstacle = link(bolt);
        if (obstacle.isPresent() && !isForAll) {
          throw new WrappedInvalidTopologyException(
              "'%s' cannot be chained: %s. Change that, or submit the topology with its %s set to false."
                  .formatted(bolt, obstacle.get(), GaleKeys.CHAIN));
        }
      }
    }
    if (isForAll) {
      undecided.forEach(this::link);
    }
  }

  private Optional<String> link(String bolt) {
    Optional<String> obstacle = obstacleTo(bolt);
    if (obstacle.isEmpty()) {
      leaderByFollower.put(bolt, sourceOf(bolt));
    }
    return obstacle;
  }

  public Optional<String> leaderOf(String component) {
    return Optional.ofNullable(leaderByFollower.get(component));
  }

  public Optional<String> followerOf(String component) {
    return Optional.ofNullable(leaderByFollower.inverse().get(component));
  }

  /** All that share a thread with this one, along the flow. */
  public List<String> around(String component) {
    List<String> chain = new ArrayList<>();
    Optional<String> next = Optional.of(headOf(component));
    for (; next.isPresent(); next = followerOf(next.get())) {
      chain.add(next.get());
    }
    return chain;
  }

  /** The one whose threads it runs on, which may be itself. */
  String headOf(String component) {
    return leaderOf(component).map(this::headOf).orElse(component);
  }

  /** The one that a bolt would follow. It must have an input. */
  public String sourceOf(String bolt) {
    return inputsOf(bolt).keySet().iterator().next().get_componentId();
  }

  /** Why a component that follows none cannot, if so. */
  public Optional<String> obstacleTo(String bolt) {
    Map<GlobalStreamId, Grouping> inputs = inputsOf(bolt);
    if (inputs.isEmpty() || Utils.isSystemId(bolt)) {
      return Optional.of("it takes no component's tuples");
    }
    if (inputs.keySet().stream().map(GlobalStreamId::get_componentId).distinct().count() > 1) {
      return Optional.of("it takes tuples from several components");
    }
    String source = sourceOf(bolt);
    List<List<Integer>> own = runs.getOrDefault(bolt, List.of());
    int sources = runs.getOrDefault(source, List.of()).size();
    boolean hasOneTask = own.size() == 1 && own.get(0).size() == 1;
    if (own.size() != sources) {
      return Optional.of(
          "it has %d executors and '%s' has %d".formatted(own.size(), source, sources));
    }
    if (!inputs.values().stream()
        .allMatch(g -> isFree(g) || (hasOneTask && (g.is_set_fields() || g.is_set_all())))) {
      return Optional.of("its grouping decides which task gets a tuple");
    }
    return obstacleAt(source, bolt);
  }

  private Optional<String> obstacleAt(String source, String bolt) {
    if (edges.stream()
        .anyMatch(edge -> edge.from().equals(source) && edge.kind() != Edge.Kind.FORWARD)) {
      return Optional.of("'%s' is part of a loop".formatted(source));
    }
    if (state.managed().contains(source) || state.managed().contains(bolt)) {
      return Optional.of("a stateful bolt runs where its state lies");
    }
    if (state.isCheckpointed() && system.get_spouts().containsKey(source)) {
      return Optional.of("a spout's thread outlives the bolts when they go back to a checkpoint");
    }
    if (followerOf(source).isPresent()) {
      return Optional.of("'%s' follows '%s' already".formatted(followerOf(source).get(), source));
    }
    return around(source).size() + around(bolt).size() > MAX_LENGTH
        ? Optional.of("a chain holds at most %d components".formatted(MAX_LENGTH))
        : Optional.empty();
  }

  /** Whether the grouping lets any task take any tuple. */
  public static boolean isFree(Grouping grouping) {
    return grouping.is_set_shuffle()
        || grouping.is_set_local_or_shuffle()
        || grouping.is_set_none();
  }

  private Map<GlobalStreamId, Grouping> inputsOf(String component) {
    return Maps.filterKeys(
        Utils.getComponentCommon(system, component).get_inputs(),
        input ->
            !Utils.isSystemId(input.get_componentId())
                && !input.get_streamId().equals(CheckpointSpout.CHECKPOINT_STREAM_ID));
  }
}
