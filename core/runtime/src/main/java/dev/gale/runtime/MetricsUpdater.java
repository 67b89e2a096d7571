package dev.gale.runtime;

import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.metrics.FlinkMetrics;
import dev.gale.runtime.metrics.TaskMetrics;
import dev.gale.runtime.stats.BuiltInMetrics;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** Keeps a worker's built-in metrics and Flink's copies current, until it is interrupted. */
record MetricsUpdater(
    Plan plan, int port, List<Executor> executors, TaskMetrics metrics, FlinkMetrics flink)
    implements Runnable {
  private static final int FLINK_PERIOD_SECONDS = 5;

  @Override
  public void run() {
    List<BuiltInMetrics> builtIns =
        executors.stream()
            .map(
                e ->
                    new BuiltInMetrics(
                        metrics.registry, plan.id(), port, e.planned(), e.counters()))
            .toList();
    int capacity =
        ObjectReader.getInt(
            plan.submission().conf().get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));
    int step = plan.hasMetricsReaders() ? 1 : FLINK_PERIOD_SECONDS;
    long startedAt = System.nanoTime();
    try {
      for (long seconds = step; ; seconds += step) {
        TimeUnit.SECONDS.sleep(step);
        long uptime = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt);
        for (int i = 0; i < builtIns.size(); i++) {
          builtIns.get(i).update(uptime, executors.get(i).queued(), capacity);
        }
        if (seconds % FLINK_PERIOD_SECONDS == 0) {
          executors.forEach(executor -> showToFlink(executor.planned()));
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private void showToFlink(PlannedExecutor executor) {
    executor.tasks().forEach(task -> flink.refresh(executor.component(), task));
  }
}
