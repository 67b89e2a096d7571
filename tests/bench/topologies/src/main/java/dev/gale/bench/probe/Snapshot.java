package dev.gale.bench.probe;

import java.io.Serializable;
import java.util.List;

/**
 * One worker process at one moment: its clock, the CPU time it has used, and its tasks' counts.
 *
 * @param liveBytes its heap after a collection, with its classes, code and direct buffers, or 0 if
 *     not asked for
 */
public record Snapshot(
    long pid, long nanoTime, long cpuNanos, long liveBytes, List<TaskReport> tasks)
    implements Serializable {

  public <T extends TaskReport> List<T> tasks(Class<T> kind) {
    return tasks.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
