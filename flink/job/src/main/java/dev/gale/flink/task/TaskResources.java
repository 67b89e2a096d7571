package dev.gale.flink.task;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.loader.UserThreads;
import dev.gale.process.parent.ListablePath;
import dev.gale.process.parent.TaskManagerSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.util.FlinkUserCodeClassLoader;

/** What any operator that hosts a worker takes from its task. */
public final class TaskResources {
  /**
   * The whole TaskManager waits meanwhile, so a worker that is stuck ends on its own after this.
   */
  private static final Duration RELEASE_WAIT = Duration.ofSeconds(3);

  private TaskResources() {}

  public static Path createDirectory(Environment task) throws IOException {
    return Files.createTempDirectory(scratchOf(task), "worker-");
  }

  private static Path scratchOf(Environment task) throws IOException {
    return ListablePath.of(task.getTaskManagerInfo().getTmpWorkingDirectory().toPath());
  }

  /** Once the job has left this TaskManager, ends its workers and lets its classes be collected. */
  public static void releaseWithLoader(RuntimeContext task) {
    JobID job = task.getJobInfo().getJobId();
    task.registerUserCodeClassLoaderReleaseHookIfAbsent(
        "gale",
        () -> {
          Thread ender = new Thread(() -> release(job), "gale-release-" + job);
          ender.start();
          try {
            ender.join(RELEASE_WAIT.toMillis());
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private static void release(JobID job) {
    HostedWorkers.evict(job);
    if (UserThreads.class.getClassLoader() instanceof FlinkUserCodeClassLoader) {
      UserThreads.release();
    }
  }

  public static void addMetric(MetricGroup operator, WorkerHost.Metric metric) {
    operator
        .addGroup("storm_component", metric.component())
        .addGroup("storm_task", Integer.toString(metric.task()))
        .gauge(
            metric.name(),
            () -> {
              metric.onRead().run();
              return metric.value().get();
            });
  }

  static TaskManagerSetup setupOf(Environment task) throws IOException {
    var taskManager = task.getTaskManagerInfo();
    return WorkerOptions.read(
        taskManager.getConfiguration(),
        taskManager.getTaskManagerExternalAddress(),
        scratchOf(task));
  }
}
