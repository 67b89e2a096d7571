package dev.gale.runtime;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.gale.loader.UserThreads;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.sync.WakeUpSignal;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;

/** Runs a worker on real threads, by the real clock. */
final class ThreadScheduler implements Scheduler, AutoCloseable {
  private final ClassLoader loader;
  private final Consumer<Runnable> asWorker;
  private final ScheduledThreadPoolExecutor timer;
  private final Consumer<Throwable> onFailure;

  /**
   * {@code asWorker} runs the body of each thread, and {@code onFailure} takes whatever a task of
   * the timer throws.
   */
  ThreadScheduler(
      ClassLoader loader,
      Consumer<Runnable> asWorker,
      ThreadFactory timerThread,
      Consumer<Throwable> onFailure) {
    this.loader = loader;
    this.asWorker = asWorker;
    this.onFailure = onFailure;
    // Executors may still set a timer while they stop.
    timer = new ScheduledThreadPoolExecutor(1, timerThread, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public Random random() {
    return ThreadLocalRandom.current();
  }

  @Override
  public void pause(Duration time) {
    LockSupport.parkNanos(time.toNanos());
  }

  @Override
  public void execute(Runnable task) {
    timer.execute(watched(task));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A watched task throws nothing.
  public void after(Duration delay, Runnable task) {
    timer.schedule(watched(task), delay.toNanos(), NANOSECONDS);
  }

  @Override
  public Periodic atFixedRate(Duration period, Runnable task) {
    long nanos = period.toNanos();
    Future<?> runs = timer.scheduleAtFixedRate(watched(task), nanos, nanos, NANOSECONDS);
    return () -> runs.cancel(false);
  }

  @Override
  public Periodic withFixedDelay(Duration delay, Runnable task) {
    long nanos = delay.toNanos();
    Future<?> runs = timer.scheduleWithFixedDelay(watched(task), nanos, nanos, NANOSECONDS);
    return () -> runs.cancel(false);
  }

  /** Java's timer would keep the exception to itself, and never run the task again. */
  private Runnable watched(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        onFailure.accept(e);
      }
    };
  }

  @Override
  public SteppingThread newThread(String name, BooleanSupplier step) {
    Runnable steps =
        () -> {
          while (step.getAsBoolean()) {}
        };
    Thread thread = UserThreads.newThread(name, loader, () -> asWorker.accept(steps));
    return new RealThread(thread, new WakeUpSignal(thread));
  }

  private record RealThread(Thread thread, WakeUpSignal wakeUp) implements SteppingThread {
    @Override
    public void start() {
      thread.start();
    }

    @Override
    public void interrupt() {
      thread.interrupt();
    }

    @Override
    public void join(Duration limit) {
      Uninterruptibles.joinUninterruptibly(thread, limit);
    }
  }

  /** Stops the timer. */
  @Override
  public void close() {
    timer.shutdownNow();
  }
}
