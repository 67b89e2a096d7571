package dev.gale.bridge;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What each worker's JVM should get, where it has one of its own.
 *
 * @param heapMb for the topology, on top of what Flink needs
 * @param jvmOptions without the heap size
 */
public record WorkerSetup(
    int heapMb,
    int offHeapMb,
    double cpuCores,
    List<String> jvmOptions,
    Map<String, String> environment)
    implements Serializable {

  /** What Storm gives a worker by default. */
  public static final WorkerSetup DEFAULT = new WorkerSetup(768, 0, 1, List.of(), Map.of());

  public WorkerSetup {
    jvmOptions = List.copyOf(jvmOptions);
    environment = Map.copyOf(environment);
  }
}
