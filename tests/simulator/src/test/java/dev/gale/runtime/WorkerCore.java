package dev.gale.runtime;

import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.executor.FailureReporter;
import dev.gale.runtime.executor.WorkerContext;
import dev.gale.runtime.executor.WorkerServices;
import dev.gale.runtime.executor.WorkerSubject;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.transport.FlushTimer;
import dev.gale.secrets.ErrorMask;
import java.nio.file.Path;
import java.time.Duration;

/** A {@link StormWorker} without its files, plug-ins, reports and metrics. */
public final class WorkerCore {
  private static final String HOST = "simulated";

  private final Scheduler scheduler;
  private final WorkerExecutors executors;
  private boolean hasStarted;
  private boolean isUp;

  public WorkerCore(Plan plan, ErrorMask mask, int index, WorkerHost host, Scheduler scheduler) {
    this.scheduler = scheduler;
    int port = host.port(index);
    var services =
        WorkerServices.of(
            plan,
            new WorkerContext(plan, index, HOST, port, Path.of("code"), Path.of("pids"), null),
            host,
            scheduler,
            new FailureReporter(plan.name(), host, HOST, port, mask),
            new WorkerSubject(plan.submission().conf()));
    executors = new WorkerExecutors(index, services, Duration.ofSeconds(3));
  }

  public void receive(byte[] frame) {
    executors.exchange().receive(frame);
  }

  /** The first starts the executors, {@code startUp} later. */
  public void control(byte[] control, Duration startUp) {
    executors.control(Control.fromBytes(control));
    if (!hasStarted) {
      hasStarted = true;
      scheduler.after(startUp, this::start);
    }
  }

  private void start() {
    executors.all.forEach(Executor::start);
    isUp = true;
  }

  public CheckpointParticipant cuts() {
    return executors.cuts();
  }

  public void flushOnTimer() {
    FlushTimer.fire(executors.exchange());
  }

  public boolean isBackPressured() {
    return executors.all.stream().anyMatch(Executor::isBackPressured);
  }

  public boolean suspend() {
    if (isUp) {
      executors.suspend();
    }
    return isUp;
  }

  public void rejoin() {
    executors.rejoin();
  }

  public void close() {
    executors.stop(executors.all, () -> {});
  }
}
