package dev.gale.runtime;

import dev.gale.plan.Submission;
import dev.gale.runtime.executor.WorkerContext;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.utils.Utils;

/**
 * The user code that runs once in each worker: JDBC drivers, metrics reporters and worker hooks.
 */
final class WorkerPlugins {
  private final Submission submission;
  private final WorkerContext context;
  private final List<IWorkerHook> started = new CopyOnWriteArrayList<>();
  private volatile boolean hasMetrics;

  WorkerPlugins(Submission submission, WorkerContext context) {
    this.submission = submission;
    this.context = context;
  }

  void start() {
    JdbcDrivers.register();
    hasMetrics = true;
    context.metrics.registry.start(submission.conf(), context.port());
    List<ByteBuffer> hooks = submission.topology().get_worker_hooks();
    for (ByteBuffer bytes : Objects.requireNonNullElse(hooks, List.<ByteBuffer>of())) {
      IWorkerHook hook = Utils.javaDeserialize(Utils.toByteArray(bytes), IWorkerHook.class);
      hook.start(submission.conf(), context.forWorker());
      started.add(hook);
    }
  }

  void stop() {
    try {
      started.forEach(IWorkerHook::shutdown);
    } finally {
      if (hasMetrics) {
        context.metrics.registry.stop();
      }
    }
  }
}
