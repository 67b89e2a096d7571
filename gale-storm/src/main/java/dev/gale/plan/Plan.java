package dev.gale.plan;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;

/**
 * Where each task of a topology runs and how tuples flow between them. Every worker derives the
 * same plan from the same submission.
 *
 * @param systemTopology the topology with Storm's system streams and components added
 * @param taskToComponent Storm's task numbering; ackers and event loggers keep their ids but never
 *     run
 * @param executors those that run, in task order
 * @param flowOrder the components that run, each before its targets but for feedback edges
 */
public record Plan(
    Submission submission,
    StormTopology systemTopology,
    NavigableMap<Integer, String> taskToComponent,
    int workers,
    List<PlannedExecutor> executors,
    List<String> flowOrder,
    List<Edge> edges) {

  /** A worker is known by its port in Storm's API. Gale opens none of these. */
  private static final int FIRST_WORKER_PORT = 6700;

  /** What fits the fields of a root id and of a tuple's label. */
  private static final int MAX_EXECUTORS = 1 << 14;

  private static final int MAX_TASKS_AND_STREAMS = 1 << 16;

  /** Validates the topology's structure as Nimbus does, and plans it. */
  public static Plan of(Submission submission) throws InvalidTopologyException {
    Map<String, Object> conf = submission.conf();
    StormTopology system = StormCommon.systemTopology(conf, submission.topology());
    NavigableMap<Integer, String> taskToComponent =
        new TreeMap<>(StormCommon.stormTaskInfo(submission.topology(), conf));

    NavigableMap<String, List<Integer>> running = new TreeMap<>(Utils.reverseMap(taskToComponent));
    running.remove(Acker.ACKER_COMPONENT_ID);
    running.remove(StormCommon.EVENTLOGGER_COMPONENT_ID);
    int maxWorkers = Math.max(1, ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS), 1));
    List<PlannedExecutor> executors = new ArrayList<>();
    Map<String, Set<String>> sources = new HashMap<>();
    running.forEach(
        (component, tasks) -> {
          var common = Utils.getComponentCommon(system, component);
          boolean isSpout = system.get_spouts().containsKey(component);
          for (List<Integer> run : Utils.partitionFixed(Thrift.getParallelismHint(common), tasks)) {
            int index = executors.size();
            executors.add(
                new PlannedExecutor(
                    index,
                    component,
                    isSpout,
                    run.get(0),
                    run.get(run.size() - 1),
                    index % maxWorkers));
          }
          sources.put(
              component,
              common.get_inputs().keySet().stream()
                  .map(GlobalStreamId::get_componentId)
                  .filter(running::containsKey)
                  .collect(Collectors.toSet()));
        });

    refuseOver(MAX_EXECUTORS, executors.size(), "executors");
    refuseOver(MAX_TASKS_AND_STREAMS, taskToComponent.size(), "tasks");
    refuseOver(MAX_TASKS_AND_STREAMS, new StreamTable(system).size(), "streams");

    List<String> spoutsFirst = new ArrayList<>(running.keySet());
    spoutsFirst.sort(Comparator.comparing(system.get_bolts()::containsKey));
    ComponentGraph graph = new ComponentGraph(spoutsFirst, sources);
    return new Plan(
        submission,
        system,
        Collections.unmodifiableNavigableMap(taskToComponent),
        Math.max(1, Math.min(maxWorkers, executors.size())),
        List.copyOf(executors),
        graph.flowOrder(),
        graph.edges());
  }

  private static void refuseOver(int limit, int count, String things)
      throws InvalidTopologyException {
    if (count > limit) {
      throw new WrappedInvalidTopologyException(
          "The topology has %d %s, and Gale runs at most %d in one. Use fewer, or split it."
              .formatted(count, things, limit));
    }
  }

  public static int portOf(int worker) {
    return FIRST_WORKER_PORT + worker;
  }

  public String id() {
    return (String) Objects.requireNonNull(submission.conf().get(Config.STORM_ID));
  }

  public String name() {
    return (String) Objects.requireNonNull(submission.conf().get(Config.TOPOLOGY_NAME));
  }

  public List<PlannedExecutor> executorsOf(String component) {
    return executors.stream().filter(e -> e.component().equals(component)).toList();
  }

  /** What Flink needs of this plan. */
  public Deployment toDeployment(ClassPath classPath, WorkerSetup setup, byte[] control) {
    List<Deployment.Vertex> vertices =
        flowOrder.stream().map(c -> new Deployment.Vertex(c, forwardInputsOf(c))).toList();
    return new Deployment(
        id(), name(), workers, vertices, classPath, setup, submission.toBytes(), control);
  }

  private List<String> forwardInputsOf(String component) {
    return edges.stream()
        .filter(edge -> edge.to().equals(component) && edge.kind() != Edge.Kind.FEEDBACK)
        .map(Edge::from)
        .toList();
  }
}
