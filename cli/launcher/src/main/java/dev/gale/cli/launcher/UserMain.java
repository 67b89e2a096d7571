package dev.gale.cli.launcher;

import dev.gale.loader.UserThreads;
import dev.gale.loader.UserThreads.ExitRequest;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** Runs the user's {@code main} on its own thread, and stands in for the JVM it would have had. */
public final class UserMain implements UserThreads.Owner {
  private final Runnable onDone;
  private final IntConsumer onFailed;
  private final MainFailure failure;
  private final AtomicBoolean exited = new AtomicBoolean();

  /**
   * Reports to these.
   *
   * @param onDone main returned or exited with status 0; may be called twice
   * @param onFailed takes the exit status, once {@code failure} has been told
   */
  public UserMain(Runnable onDone, IntConsumer onFailed, MainFailure failure) {
    this.onDone = onDone;
    this.onFailed = onFailed;
    this.failure = failure;
  }

  public void start(MethodHandle main, List<String> args, ClassLoader loader) {
    Thread thread = UserThreads.newThread("main", loader, () -> run(main, args));
    thread.setDaemon(false); // The threads that it starts inherit this.
    thread.start();
  }

  /** Gives the threads that main left running a little time, as one of them may yet submit. */
  void awaitLeftoverThreads(Duration limit) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!exited.get() && !thread.isDaemon() && UserThreads.runsUserCode(thread)) {
        thread.join(Math.max(1, Duration.ofNanos(deadline - System.nanoTime()).toMillis()));
      }
    }
  }

  /** Only the first exit counts: on a JVM, no catch or finally block would run after it. */
  @Override
  public void exitRequested(ExitRequest exit) {
    if (exited.getAndSet(true)) {
      return;
    }
    if (exit.status() == 0) {
      onDone.run();
    } else {
      failure.exited(exit.status());
      onFailed.accept(exit.status());
    }
  }

  @Override
  public void threadDied(Throwable error) {
    System.err.print("Exception in thread \"" + Thread.currentThread().getName() + "\" ");
    error.printStackTrace(System.err);
  }

  private void run(MethodHandle main, List<String> args) {
    UserThreads.workFor(this);
    try {
      main.invokeExact(args.toArray(String[]::new));
      onDone.run();
    } catch (Throwable error) {
      if (!exited.get()) {
        failure.threw(error);
        onFailed.accept(1);
      }
    }
  }
}
