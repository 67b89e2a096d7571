package dev.gale.flink.task;

import dev.gale.bridge.UserThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.util.FlinkUserCodeClassLoader;

/** What any operator that hosts a worker takes from its task. */
public final class WorkerFittings {
  private WorkerFittings() {}

  public static Path createDirectory(Environment task) throws IOException {
    return Files.createTempDirectory(
        task.getTaskManagerInfo().getTmpWorkingDirectory().toPath(), "worker-");
  }

  /** Lets the job's class loader be collected, if Gale came in the job's jar. */
  public static void releaseThreadsWithLoader(RuntimeContext task) {
    if (UserThreads.class.getClassLoader() instanceof FlinkUserCodeClassLoader) {
      task.registerUserCodeClassLoaderReleaseHookIfAbsent("gale-threads", UserThreads::release);
    }
  }

  public static void addMetric(
      MetricGroup operator, String component, int task, String name, Supplier<Number> value) {
    operator
        .addGroup("storm_component", component)
        .addGroup("storm_task", Integer.toString(task))
        .gauge(name, value::get);
  }
}
