package dev.gale.loader;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Ends the threads that still run a stopped topology's code.
 *
 * @param definesClass whether the class of this name is the topology's own
 */
record LeftThreads(ClassLoader loader, Predicate<String> definesClass) {
  private static final Duration INTERRUPT_WAIT = Duration.ofMillis(200);
  private static final Duration STOP_WAIT = Duration.ofSeconds(1);
  private static final long POLL_NANOS = 5_000_000;

  /** Java 20 took away the only means of ending a thread against its will. */
  private static final boolean CAN_STOP = Runtime.version().feature() < 20;

  /** A thread that is ended in one of these could leave a lock of the whole JVM taken. */
  private static final Pattern SHARED_CODE =
      Pattern.compile(
          "org\\.apache\\.(logging|flink)\\.|java\\.lang\\.ClassLoader|java\\.io\\.PrintStream|ReentrantLock\\.lock|<clinit>");

  /** Returns those that live on. */
  List<Thread> end() {
    // An event loop that is interrupted and does not expect it spins from then on.
    find().stream().filter(t -> t.getState() != Thread.State.RUNNABLE).forEach(Thread::interrupt);
    await(INTERRUPT_WAIT, () -> find().isEmpty());
    if (CAN_STOP) {
      await(STOP_WAIT, this::stopAll);
    }
    return find();
  }

  /** A thread of the JVM's may have been born with this context loader, so that is no proof. */
  private List<Thread> find() {
    return UserThreads.all().stream()
        .filter(thread -> thread.getContextClassLoader() == loader)
        .filter(
            thread ->
                Stream.of(thread.getStackTrace())
                    .map(StackTraceElement::getClassName)
                    .anyMatch(definesClass))
        .toList();
  }

  /** Returns true if there were none. */
  @SuppressWarnings({"removal", "deprecation"})
  private boolean stopAll() {
    List<Thread> threads = find();
    for (Thread thread : threads) {
      // The first look also loads what the second needs, for which the thread may hold a lock.
      if (isSafeToStop(thread)) {
        thread.suspend();
        try {
          if (isSafeToStop(thread)) {
            thread.stop();
            thread.interrupt(); // A selector would sleep on.
          }
        } finally {
          thread.resume();
        }
      }
    }
    return threads.isEmpty();
  }

  private boolean isSafeToStop(Thread thread) {
    StackTraceElement[] stack = thread.getStackTrace();
    for (StackTraceElement frame : stack) {
      if (SHARED_CODE.matcher(frame.getClassName() + "." + frame.getMethodName()).find()) {
        return false;
      }
    }
    return stack.length > 0 && (stack[0].isNativeMethod() || stack[0].getModuleName() == null);
  }

  /** Interrupts do not end the wait: Flink sends them to a task that it cancels. */
  static void await(Duration limit, BooleanSupplier isDone) {
    boolean wasInterrupted = false;
    long start = System.nanoTime();
    while (!isDone.getAsBoolean() && System.nanoTime() - start < limit.toNanos()) {
      wasInterrupted |= Thread.interrupted();
      LockSupport.parkNanos(POLL_NANOS);
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
