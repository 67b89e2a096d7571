package dev.gale.simulator;

import dev.gale.runtime.sync.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;

/** One worker's timer and threads, on the event loop. */
final class SimulatedScheduler implements Scheduler {
  private final EventLoop loop;
  private final Trace trace;
  private final List<SimulatedThread> threads = new ArrayList<>();
  private boolean isKilled;

  SimulatedScheduler(EventLoop loop, Trace trace) {
    this.trace = trace;
    this.loop = loop;
  }

  /** As at the end of the worker's process, nothing of it runs again. */
  void kill() {
    isKilled = true;
    loop.threads.removeAll(threads);
  }

  boolean isKilled() {
    return isKilled;
  }

  @Override
  public long nanoTime() {
    return loop.now();
  }

  @Override
  public Random random() {
    return loop.random;
  }

  @Override
  public void pause(Duration time) {
    trace.note("wait for a snapshot");
    if (isKilled) {
      throw new PlannedFailure();
    }
    loop.runFor(time.toNanos());
  }

  @Override
  public void execute(Runnable task) {
    after(Duration.ZERO, task);
  }

  @Override
  public void after(Duration delay, Runnable task) {
    loop.after(
        delay.toNanos(),
        () -> {
          if (!isKilled) {
            task.run();
          }
        });
  }

  @Override
  public Periodic atFixedRate(Duration period, Runnable task) {
    return new Repeated(period, true, task);
  }

  @Override
  public Periodic withFixedDelay(Duration delay, Runnable task) {
    return new Repeated(delay, false, task);
  }

  private final class Repeated implements Periodic {
    private final long periodNanos;
    private final boolean catchesUp;
    private final Runnable task;
    private long dueAt = loop.now();
    private boolean isCancelled;

    Repeated(Duration period, boolean catchesUp, Runnable task) {
      periodNanos = period.toNanos();
      this.catchesUp = catchesUp;
      this.task = task;
      scheduleNext();
    }

    private void scheduleNext() {
      dueAt = (catchesUp ? dueAt : loop.now()) + periodNanos;
      after(Duration.ofNanos(dueAt - loop.now()), this::run);
    }

    private void run() {
      if (!isCancelled) {
        task.run();
        scheduleNext();
      }
    }

    @Override
    public void cancel() {
      isCancelled = true;
    }
  }

  @Override
  public SteppingThread newThread(String name, BooleanSupplier step) {
    SimulatedThread thread =
        new SimulatedThread(name, loop, () -> !isKilled && step.getAsBoolean());
    threads.add(thread);
    return thread;
  }
}
