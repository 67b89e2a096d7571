package dev.gale.plan;

import dev.gale.bridge.state.StateStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.apache.storm.Constants;
import org.apache.storm.Thrift;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.com.google.common.collect.Maps;
import org.apache.storm.utils.Utils;

/** Divides tasks among executors as Storm does, and executors among workers. */
final class Placement {
  private final List<PlannedExecutor> executors = new ArrayList<>();
  private final int workers;

  /** The tasks of each executor, by component. */
  static NavigableMap<String, List<List<Integer>>> runsOf(
      StormTopology system, Map<String, List<Integer>> tasksByComponent) {
    NavigableMap<String, List<List<Integer>>> runs = new TreeMap<>();
    tasksByComponent.forEach(
        (component, tasks) ->
            runs.put(
                component,
                Utils.partitionFixed(
                    Thrift.getParallelismHint(Utils.getComponentCommon(system, component)),
                    tasks)));
    return runs;
  }

  Placement(
      StormTopology system,
      NavigableMap<String, List<List<Integer>>> runs,
      Set<String> besideState,
      Chains chains,
      int maxWorkers) {
    Map<String, List<List<Integer>>> heads =
        Maps.filterKeys(runs, component -> chains.leaderOf(component).isEmpty());
    workers = Math.max(1, Math.min(maxWorkers, heads.values().stream().mapToInt(List::size).sum()));
    // Threads are dealt out in turn. Followers have none, and go where their chain's head does.
    Map<String, Integer> firstTurns = new HashMap<>();
    int turn = 0;
    for (var head : heads.entrySet()) {
      firstTurns.put(head.getKey(), turn);
      turn += head.getValue().size();
    }
    runs.forEach(
        (component, own) -> {
          int next = Objects.requireNonNull(firstTurns.get(chains.headOf(component)));
          List<Integer> tasks = own.stream().flatMap(List::stream).toList();
          for (List<Integer> run : own) {
            if (besideState.contains(component)) {
              addBesideState(component, run, tasks);
            } else {
              add(
                  component,
                  system.get_spouts().containsKey(component),
                  run.get(0),
                  run.get(run.size() - 1),
                  next++ % workers);
            }
          }
        });
  }

  /** Flink decides where state lies, so an executor whose tasks' state is apart is split. */
  private void addBesideState(String component, List<Integer> run, List<Integer> all) {
    IntUnaryOperator workerOf =
        task ->
            StateStore.workerOf(
                StatePlan.keyGroupOf(component, task - all.get(0), all.size()), workers);
    int first = run.get(0);
    int last = run.get(run.size() - 1);
    for (int task = first; task <= last; task++) {
      if (task == last || workerOf.applyAsInt(task + 1) != workerOf.applyAsInt(task)) {
        add(component, false, first, task, workerOf.applyAsInt(task));
        first = task + 1;
      }
    }
  }

  /** One in each worker, for the worker's own metrics. */
  void addSystemExecutors() {
    int task = (int) Constants.SYSTEM_TASK_ID;
    for (int worker = 0; worker < workers; worker++) {
      add(Constants.SYSTEM_COMPONENT_ID, false, task, task, worker);
    }
  }

  private void add(String component, boolean isSpout, int firstTask, int lastTask, int worker) {
    executors.add(
        new PlannedExecutor(executors.size(), component, isSpout, firstTask, lastTask, worker));
  }

  int workers() {
    return workers;
  }

  List<PlannedExecutor> executors() {
    return List.copyOf(executors);
  }
}
