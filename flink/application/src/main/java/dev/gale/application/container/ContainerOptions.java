package dev.gale.application.container;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.JobShape;
import dev.gale.flink.control.Launch;
import dev.gale.flink.job.SlotRecovery;
import dev.gale.flink.task.WorkerOptions;
import dev.gale.process.parent.JvmFlags;
import dev.gale.process.parent.TaskManagerSetup.Place;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;

/** The Flink options that give a launch one TaskManager for each worker. */
public final class ContainerOptions {
  private static final MemorySize JOB_MANAGER_MEMORY = MemorySize.ofMebiBytes(1024);

  /** Flink would set aside 40% for sorting, which workers do not use. RocksDB has its own. */
  private static final MemorySize MANAGED_MEMORY = MemorySize.ofMebiBytes(16);

  /** The task heap is what the worker's JVM gets, so the TaskManager must not claim it too. */
  private static final String SMALL_TASK_MANAGER = "-Xms32m -XX:MaxNewSize=64m";

  private ContainerOptions() {}

  /** Fixed, so that a JobManager that builds the job anew gives it the same id. */
  public static JobID jobId(Launch launch) {
    return JobID.fromHexString(launch.id());
  }

  /** In rising precedence: the worker's setup, the target's defaults, the user's Flink options. */
  public static Configuration of(Launch launch, Configuration targetDefaults) {
    Configuration user = Configuration.fromMap(launch.flinkOptions());
    if (user.get(JobManagerOptions.SCHEDULER) == JobManagerOptions.SchedulerType.Adaptive
        || user.contains(JobManagerOptions.SCHEDULER_MODE)) {
      throw new ClusterException(
          "Flink's adaptive scheduler may run fewer workers than a topology is laid out for. Remove the options jobmanager.scheduler and scheduler-mode.",
          null);
    }
    Configuration options = memory(launch.deployment().setup(), user);
    sizeNetwork(new JobShape(launch.deployment()), user, options);
    options.set(TaskManagerOptions.NUM_TASK_SLOTS, 1);
    options.set(WorkerOptions.PLACE, Place.CONTAINER);
    options.set(WebOptions.SUBMIT_ENABLE, false);
    options.addAll(Configuration.fromMap(SlotRecovery.OPTIONS));
    options.addAll(targetDefaults);
    options.addAll(user);
    options.set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, jobId(launch).toHexString());
    prepend(options, CoreOptions.FLINK_DEFAULT_JVM_OPTIONS, String.join(" ", JvmFlags.COMMON));
    prepend(options, CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS, SMALL_TASK_MANAGER);
    return options;
  }

  /** Adds JVM flags where the user's own can still override them. */
  public static void prepend(Configuration options, ConfigOption<String> jvmOptions, String flags) {
    options.set(jvmOptions, (flags + " " + options.get(jvmOptions, "")).strip());
  }

  /** Flink would go by the heap, which says nothing about edges and workers. */
  private static void sizeNetwork(JobShape shape, Configuration user, Configuration options) {
    if (user.keySet().stream().anyMatch(key -> key.startsWith("taskmanager.memory.network."))) {
      return;
    }
    long bytes =
        shape.networkBuffers() * user.get(TaskManagerOptions.MEMORY_SEGMENT_SIZE).getBytes();
    MemorySize size =
        new MemorySize(
            Math.max(bytes, TaskManagerOptions.NETWORK_MEMORY_MIN.defaultValue().getBytes()));
    options.set(TaskManagerOptions.NETWORK_MEMORY_MIN, size);
    // With a total and a task heap from the user, the network must take what is left.
    if (!user.contains(TaskManagerOptions.TASK_HEAP_MEMORY)) {
      options.set(TaskManagerOptions.NETWORK_MEMORY_MAX, size);
    }
  }

  /** Flink refuses sizes that do not add up, so a total from the user replaces Gale's parts. */
  private static Configuration memory(WorkerSetup setup, Configuration user) {
    Configuration sizes = new Configuration();
    if (!user.contains(JobManagerOptions.TOTAL_FLINK_MEMORY)
        && !user.contains(JobManagerOptions.JVM_HEAP_MEMORY)) {
      sizes.set(JobManagerOptions.TOTAL_PROCESS_MEMORY, JOB_MANAGER_MEMORY);
    }
    sizes.set(TaskManagerOptions.TASK_OFF_HEAP_MEMORY, MemorySize.ofMebiBytes(setup.offHeapMb()));
    boolean hasTotal =
        user.contains(TaskManagerOptions.TOTAL_PROCESS_MEMORY)
            || user.contains(TaskManagerOptions.TOTAL_FLINK_MEMORY);
    if (!hasTotal) {
      sizes.set(TaskManagerOptions.TASK_HEAP_MEMORY, MemorySize.ofMebiBytes(setup.heapMb()));
    }
    if (!hasTotal || !user.contains(TaskManagerOptions.MANAGED_MEMORY_FRACTION)) {
      sizes.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MANAGED_MEMORY);
    }
    return sizes;
  }
}
