package dev.gale.plan;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Restore;
import dev.gale.bridge.state.StateStore;
import dev.gale.store.FileNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;
import org.jspecify.annotations.Nullable;

/**
 * Where each task of a topology runs and how tuples flow between them. Every worker derives the
 * same plan from the same submission.
 *
 * @param systemTopology the topology with Storm's system streams and components added
 * @param taskToComponent Storm's task numbering; ackers, and the checkpoint spout of managed state,
 *     keep their ids but never run
 * @param executors those that run: in task order, and then any for the workers' own metrics
 * @param flowOrder the components that run, each before its targets but for feedback edges
 */
public record Plan(
    Submission submission,
    StormTopology systemTopology,
    NavigableMap<Integer, String> taskToComponent,
    int workers,
    List<PlannedExecutor> executors,
    List<String> flowOrder,
    List<Edge> edges,
    StatePlan state,
    Chains chains) {

  /** What fits the fields of a root id and of a tuple's label. */
  private static final int MAX_EXECUTORS = 1 << 14;

  private static final int MAX_TASKS_AND_STREAMS = (1 << 16) - 1;

  /** Each is a vertex in Flink, and finding loops takes time by their square. */
  private static final int MAX_COMPONENTS = 1000;

  /** Validates the topology's structure as Nimbus does, and plans it. */
  public static Plan of(Submission submission) throws InvalidTopologyException {
    Map<String, Object> conf = submission.conf();
    refuseOver(
        MAX_COMPONENTS,
        StormCommon.allComponents(submission.topology()).size(),
        "spouts and bolts");
    StormTopology system = systemTopologyOf(submission);
    refuseOver(MAX_TASKS_AND_STREAMS, taskCountOf(system), "tasks");
    NavigableMap<Integer, String> taskToComponent =
        new TreeMap<>(StormCommon.stormTaskInfo(submission.topology(), conf));

    NavigableMap<String, List<Integer>> running = new TreeMap<>(Utils.reverseMap(taskToComponent));
    running.remove(Acker.ACKER_COMPONENT_ID);

    StatePlan state = StatePlan.of(submission);
    if (!state.managed().isEmpty()) {
      running.remove(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
    }

    var runs = Placement.runsOf(system, running);
    boolean hasSystemExecutors =
        hasMetricsReaders(conf) || isFilled(conf.get(Config.TOPOLOGY_WORKER_METRICS));
    if (hasSystemExecutors) {
      running.put(Constants.SYSTEM_COMPONENT_ID, List.of((int) Constants.SYSTEM_TASK_ID));
    }
    List<String> spoutsFirst = new ArrayList<>(running.keySet());
    spoutsFirst.sort(Comparator.comparing(system.get_bolts()::containsKey));
    ComponentGraph graph = new ComponentGraph(spoutsFirst, sourcesOf(running.keySet(), system));
    List<Edge> edges = graph.edges();
    Chains chains = new Chains(submission, system, state, edges, runs);
    chains.linkAsAsked(graph.flowOrder());

    Placement placement =
        new Placement(
            system,
            runs,
            submission.hasSeparateWorkers() ? Set.of() : state.managed(),
            chains,
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS), 1));
    if (hasSystemExecutors) {
      placement.addSystemExecutors();
    }
    List<PlannedExecutor> executors = placement.executors();
    if (state.isCheckpointed()) {
      refuseOver(StateStore.KEY_GROUPS, placement.workers(), "workers with checkpoints");
    }
    refuseOver(MAX_EXECUTORS, executors.size(), "executors");
    refuseOver(MAX_TASKS_AND_STREAMS, new StreamTable(system).size(), "streams");
    Plan plan =
        new Plan(
            submission,
            system,
            Collections.unmodifiableNavigableMap(taskToComponent),
            placement.workers(),
            executors,
            graph.flowOrder(),
            edges,
            state,
            chains);
    KafkaWriters.requireNoRepeats(plan);
    return plan;
  }

  private static StormTopology systemTopologyOf(Submission submission)
      throws InvalidTopologyException {
    try {
      return StormCommon.systemTopology(submission.conf(), submission.topology());
    } catch (ClassCastException e) {
      // Storm validates only some of the fields that it reads from each consumer.
      throw new IllegalArgumentException(
          "A field in %s has the wrong type: %s."
              .formatted(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER, e.getMessage()),
          e);
    }
  }

  /** Storm would list them all before they could be counted. */
  private static long taskCountOf(StormTopology system) {
    return StormCommon.allComponents(system).values().stream()
        .map(component -> StormCommon.componentConf(component).get(Config.TOPOLOGY_TASKS))
        .mapToLong(tasks -> Math.max(0, ObjectReader.getInt(tasks, 0)))
        .sum();
  }

  private static Map<String, Set<String>> sourcesOf(Set<String> running, StormTopology system) {
    Map<String, Set<String>> sources = new HashMap<>();
    for (String component : running) {
      sources.put(
          component,
          Utils.getComponentCommon(system, component).get_inputs().keySet().stream()
              .map(GlobalStreamId::get_componentId)
              .filter(running::contains)
              .collect(Collectors.toSet()));
    }
    return sources;
  }

  /** Whether the topology has a metrics consumer or reporter. */
  public boolean hasMetricsReaders() {
    return hasMetricsReaders(submission.conf());
  }

  private static boolean hasMetricsReaders(Map<String, Object> conf) {
    return isFilled(conf.get(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER))
        || isFilled(conf.get(Config.TOPOLOGY_METRICS_REPORTERS));
  }

  private static boolean isFilled(@Nullable Object setting) {
    return setting != null && !List.of(List.of(), Map.of()).contains(setting);
  }

  private static void refuseOver(int limit, long count, String things)
      throws InvalidTopologyException {
    if (count > limit) {
      throw new WrappedInvalidTopologyException(
          "The topology has %d %s, and Gale runs at most %d in one. Use fewer, or split it."
              .formatted(count, things, limit));
    }
  }

  public String id() {
    return (String) Objects.requireNonNull(submission.conf().get(Config.STORM_ID));
  }

  public String name() {
    return (String) Objects.requireNonNull(submission.conf().get(Config.TOPOLOGY_NAME));
  }

  /** Those that Storm counts and shows: all but the workers' own. */
  public List<PlannedExecutor> numberedExecutors() {
    return executors.stream().filter(executor -> !executor.isSystem()).toList();
  }

  public List<PlannedExecutor> executorsOf(String component) {
    return executors.stream().filter(e -> e.component().equals(component)).toList();
  }

  /** The executor that this one calls on its own thread, if any. */
  public Optional<PlannedExecutor> followerOf(PlannedExecutor leader) {
    return chains
        .followerOf(leader.component())
        .map(bolt -> executorsOf(bolt).get(executorsOf(leader.component()).indexOf(leader)));
  }

  /** What Flink needs of this plan. */
  public Deployment toDeployment(ClassPath classPath, WorkerSetup setup, byte[] control) {
    return toDeployment(classPath, setup, control, null);
  }

  /** A topology that takes no checkpoints has no use for {@code restore}. */
  public Deployment toDeployment(
      ClassPath classPath, WorkerSetup setup, byte[] control, @Nullable Restore restore) {
    Checkpointing checkpointing =
        !state.isCheckpointed()
            ? null
            : new Checkpointing(
                StatePlan.intervalOf(submission.conf()),
                checkpointFolder(),
                !state.managed().isEmpty(),
                StateLayout.of(this).toJson(),
                restore);
    List<Deployment.Vertex> vertices =
        flowOrder.stream().map(c -> new Deployment.Vertex(c, forwardInputsOf(c))).toList();
    return new Deployment(
        id(),
        name(),
        workers,
        vertices,
        classPath,
        setup,
        submission.toBytes(),
        control,
        checkpointing);
  }

  public String checkpointFolder() {
    return name().matches("[A-Za-z0-9][\\w-]{0,99}") ? name() : FileNames.of(name());
  }

  private List<String> forwardInputsOf(String component) {
    return edges.stream()
        .filter(edge -> edge.to().equals(component) && edge.kind() != Edge.Kind.FEEDBACK)
        .map(Edge::from)
        .toList();
  }
}
