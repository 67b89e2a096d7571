package dev.gale.flink.task;

import dev.gale.process.parent.JvmFlags;
import dev.gale.process.parent.TaskManagerSetup;
import dev.gale.process.parent.TaskManagerSetup.Place;
import java.nio.file.Path;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.TaskManagerOptions;

/** The options of a TaskManager that concern the JVMs of its workers. */
public final class WorkerOptions {
  /** Gale sets it for the containers that it starts. */
  public static final ConfigOption<Place> PLACE =
      ConfigOptions.key("gale.worker.place").enumType(Place.class).defaultValue(Place.MACHINE);

  private WorkerOptions() {}

  /** {@code scratch} is the TaskManager's temporary folder. */
  static TaskManagerSetup read(Configuration options, String host, Path scratch) {
    Place place = options.get(PLACE);
    MemorySize heap = options.get(TaskManagerOptions.TASK_HEAP_MEMORY, MemorySize.ZERO);
    if (place == Place.MACHINE) {
      heap = heap.add(options.get(TaskManagerOptions.FRAMEWORK_HEAP_MEMORY));
    }
    String log = options.get(TaskManagerOptions.TASK_MANAGER_LOG_PATH);
    Path logs =
        log == null
            ? scratch.resolve("gale-logs")
            : Path.of(log).toAbsolutePath().normalize().resolveSibling("");
    String flags =
        options.get(CoreOptions.FLINK_JVM_OPTIONS, "")
            + " "
            + options.get(CoreOptions.FLINK_TM_JVM_OPTIONS, "");
    return new TaskManagerSetup(
        host,
        logs,
        scratch.toAbsolutePath().resolve("gale-cache"),
        heap.getMebiBytes(),
        JvmFlags.split(flags),
        place);
  }
}
