package dev.gale.runtime.sync;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/**
 * A worker's clock, timer, threads and source of chance. Executors take all four from here, so a
 * simulator can run them on one thread and repeat a run. Thread-safe.
 *
 * <p>The timer runs its tasks one at a time, so none may block or run user code. One that throws
 * fails the worker.
 */
public interface Scheduler extends Executor {
  /** A task that the timer repeats. */
  interface Periodic {
    void cancel();
  }

  /** A thread that takes one step after another, until a step returns false. */
  interface SteppingThread {
    /** What its steps wait on. */
    WakeUpSignal wakeUp();

    void start();

    void interrupt();

    /** Waits for its end, but no longer than that. An interrupt does not end the wait. */
    void join(Duration limit);
  }

  long nanoTime();

  Random random();

  /** Holds up the calling thread for at most so long. An interrupt ends that, and stays set. */
  void pause(Duration time);

  /** Runs a task on the timer. */
  @Override
  void execute(Runnable task);

  void after(Duration delay, Runnable task);

  /** Makes up for the runs that it misses. */
  Periodic atFixedRate(Duration period, Runnable task);

  Periodic withFixedDelay(Duration delay, Runnable task);

  /** An unstarted thread for user code. */
  SteppingThread newThread(String name, BooleanSupplier step);
}
