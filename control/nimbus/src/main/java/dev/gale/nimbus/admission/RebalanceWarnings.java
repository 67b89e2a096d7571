package dev.gale.nimbus.admission;

import dev.gale.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.apache.storm.daemon.Acker;
import org.apache.storm.generated.ExecutorInfo;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologyInfo;

/** What a rebalance asks for and will not get. Thrift's reply has no room for these. */
public final class RebalanceWarnings {
  private RebalanceWarnings() {}

  /** For a client of a server. */
  public static List<String> of(RebalanceOptions options, TopologyInfo topology) {
    List<String> tasks = new ArrayList<>();
    for (ExecutorSummary executor : topology.get_executors()) {
      ExecutorInfo range = executor.get_executor_info();
      int count = range.get_task_end() - range.get_task_start() + 1;
      tasks.addAll(Collections.nCopies(count, executor.get_component_id()));
    }
    return of(options, tasks);
  }

  /** {@code next} is the plan that the options lead to. */
  public static List<String> of(RebalanceOptions options, Plan next) {
    List<String> warnings = of(options, next.taskToComponent().values());
    if (options.is_set_num_workers() && options.get_num_workers() > next.workers()) {
      warnings.add(
          "The workers stop at %d, as there are no executors for more.".formatted(next.workers()));
    }
    return warnings;
  }

  private static List<String> of(RebalanceOptions options, Collection<String> componentOfEachTask) {
    List<String> warnings = new ArrayList<>();
    if (options.is_set_num_executors()) {
      options
          .get_num_executors()
          .forEach(
              (component, executors) -> {
                int tasks = Collections.frequency(componentOfEachTask, component);
                if (component.equals(Acker.ACKER_COMPONENT_ID)) {
                  warnings.add(
                      "The executors of " + component + ": no effect, as Gale runs no ackers.");
                } else if (tasks > 0 && executors > tasks) {
                  warnings.add(
                      "The executors of '%s' stop at its number of tasks, which is %d. For %d, submit it again with setNumTasks."
                          .formatted(component, tasks, executors));
                }
              });
    }
    return warnings;
  }
}
