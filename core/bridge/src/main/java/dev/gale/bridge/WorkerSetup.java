package dev.gale.bridge;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What each worker's JVM should get, where it has one of its own.
 *
 * @param heapMb for the topology, on top of what Flink needs
 * @param jvmOptions without the heap size, and with placeholders such as {@code %ID%} still in them
 * @param secrets the values in its config that its log and its errors must not show
 */
public record WorkerSetup(
    int heapMb,
    int offHeapMb,
    double cpuCores,
    List<String> jvmOptions,
    Map<String, String> environment,
    Jvm jvm,
    List<String> secrets)
    implements Serializable {
  /** What Storm gives a worker by default. */
  public static final WorkerSetup DEFAULT =
      new WorkerSetup(768, 0, 1, List.of(), Map.of(), Jvm.DEFAULT);

  public WorkerSetup {
    jvmOptions = List.copyOf(jvmOptions);
    environment = Map.copyOf(environment);
    jvm = Objects.requireNonNullElse(jvm, Jvm.DEFAULT); // A launch of format 1 has none.
    secrets = secrets == null ? List.of() : List.copyOf(secrets);
  }

  /** For a topology with no secrets. */
  public WorkerSetup(
      int heapMb,
      int offHeapMb,
      double cpuCores,
      List<String> jvmOptions,
      Map<String, String> environment,
      Jvm jvm) {
    this(heapMb, offHeapMb, cpuCores, jvmOptions, environment, jvm, List.of());
  }

  /**
   * What no scheduler needs to know.
   *
   * @param isHeapNamed false if the heap is only a least size, and the cluster may give more
   * @param javaHome null for the TaskManager's own
   */
  public record Jvm(
      boolean isHeapNamed,
      @Nullable String javaHome,
      List<String> classPathBeginning,
      List<String> classPathEnd,
      String libraryPath,
      Limits limits)
      implements Serializable {
    public static final Jvm DEFAULT =
        new Jvm(
            false,
            null,
            List.of(),
            List.of(),
            "/usr/local/lib:/opt/local/lib:/usr/lib:/usr/lib64",
            Limits.DEFAULT);

    public Jvm {
      classPathBeginning = List.copyOf(classPathBeginning);
      classPathEnd = List.copyOf(classPathEnd);
    }
  }

  /**
   * A JVM that goes beyond one of these is ended.
   *
   * @param silence how long it may be frozen
   * @param shutdown for each step of closing it
   */
  public record Limits(
      Duration start, Duration silence, Duration shutdown, int threads, int openFiles)
      implements Serializable {
    public static final Limits DEFAULT =
        new Limits(
            Duration.ofSeconds(120), Duration.ofSeconds(30), Duration.ofSeconds(3), 4096, 32_768);
  }
}
