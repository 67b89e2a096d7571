package dev.gale.flink.task;

import dev.gale.bridge.worker.Worker;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;

/** Makes Flink's UI show a component's tuples and back pressure, not its frames. */
final class TrafficMetrics {
  private final TaskIOMetricGroup task;
  private boolean isBackPressured;

  TrafficMetrics(TaskIOMetricGroup task) {
    this.task = task;
  }

  void show(Worker.Traffic traffic) {
    // The task's thread is idle however busy the executors are.
    task.setEnableBusyTime(false);
    set(task.getNumRecordsInCounter(), traffic.tuplesIn());
    set(task.getNumRecordsOutCounter(), traffic.tuplesOut());
    if (traffic.backPressured()) {
      task.getSoftBackPressuredTimePerSecond().markStart();
    } else if (isBackPressured) {
      task.getSoftBackPressuredTimePerSecond().markEnd();
    }
    isBackPressured = traffic.backPressured();
  }

  private static void set(Counter counter, long value) {
    counter.inc(value - counter.getCount());
  }
}
