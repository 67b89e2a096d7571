package dev.gale.loader;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Knows whom each thread of user code works for, so that what would end a Storm worker's JVM ends
 * only that owner. A thread that user code starts inherits the owner of the thread that starts it.
 */
public final class UserThreads {

  /** An executor or the user's {@code main}. Called on the thread concerned. */
  public interface Owner {
    /** User code asked the JVM to exit. The thread unwinds with {@code exit} after this call. */
    void exitRequested(ExitRequest exit);

    /** One of the owner's threads died of an exception. */
    void threadDied(Throwable error);

    /** As {@link #threadDied}, for a thread that user code started. Not every Storm minds. */
    default void helperDied(Throwable error) {
      threadDied(error);
    }

    /** Where owners share a thread, the one whose code the current thread is in. */
    default Owner acting() {
      return this;
    }
  }

  /** Thrown in place of exiting. An error, so that {@code catch (Exception e)} lets it pass. */
  public static final class ExitRequest extends Error {
    private final int status;

    ExitRequest(int status) {
      super("User code asked the JVM to exit with status " + status);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  private static final InheritableThreadLocal<@Nullable Owner> OWNER =
      new InheritableThreadLocal<>() {
        @Override
        protected @Nullable Owner childValue(@Nullable Owner parents) {
          return parents == null ? null : parents.acting();
        }
      };

  private static final ThreadGroup GROUP =
      new ThreadGroup("gale-user-code") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
          Owner owner = OWNER.get();
          if (owner == null) {
            super.uncaughtException(thread, error);
          } else if (error instanceof ExitRequest) {
            // Its owner has been told.
          } else if (thread instanceof OwnThread) {
            owner.threadDied(error);
          } else {
            usersHandler(thread)
                .orElse((helper, thrown) -> owner.helperDied(thrown))
                .uncaughtException(thread, error);
          }
        }
      };

  /** One that Gale started, and cannot do without. */
  private static final class OwnThread extends Thread {
    OwnThread(String name, Runnable body) {
      super(GROUP, body, name, 0, false);
    }
  }

  private UserThreads() {}

  /** On Storm, a default handler that a topology has set takes the place of the worker's. */
  private static Optional<Thread.UncaughtExceptionHandler> usersHandler(Thread thread) {
    return Optional.ofNullable(Thread.getDefaultUncaughtExceptionHandler())
        // An embedded run's ZooKeeper sets one, which only logs.
        .filter(handler -> !handler.getClass().getName().startsWith("org.apache.storm."))
        .filter(handler -> handler.getClass().getClassLoader() == thread.getContextClassLoader());
  }

  /** An unstarted thread whose uncaught exceptions, and its children's, go to their owner. */
  public static Thread newThread(String name, ClassLoader loader, Runnable body) {
    return prepared(new OwnThread(name, body), loader);
  }

  /** As {@link #newThread}, for a pool of user code's tasks. It counts as one that they started. */
  public static Thread newHelper(String name, ClassLoader loader, Runnable body) {
    return prepared(new Thread(GROUP, body, name, 0, false), loader);
  }

  private static Thread prepared(Thread thread, ClassLoader loader) {
    thread.setContextClassLoader(loader);
    thread.setDaemon(true);
    return thread;
  }

  /** Whether {@code thread} is from {@link #newThread}, or was started by one that is. */
  public static boolean runsUserCode(Thread thread) {
    return GROUP.parentOf(thread.getThreadGroup());
  }

  /**
   * For when this class's loader is done with. Before Java 19 a thread group lives as long as its
   * parent, and this one would keep the loader alive.
   */
  @SuppressWarnings("removal")
  public static void release() {
    GROUP.setDaemon(true); // If threads linger, it goes with the last of them.
    try {
      GROUP.destroy();
    } catch (IllegalThreadStateException threadsLinger) {
      // See above.
    }
  }

  /** Makes the current thread, and those it starts from now on, work for {@code owner}. */
  public static void workFor(Owner owner) {
    OWNER.set(owner);
  }

  /** Wraps a task for a pool, so that it works for the current thread's owner, if that has one. */
  public static Runnable forCurrentOwner(Runnable task) {
    Owner owner = OWNER.get();
    if (owner == null) {
      return task;
    }
    Owner acting = owner.acting();
    return () -> {
      Owner before = OWNER.get();
      OWNER.set(acting);
      task.run();
      OWNER.set(before); // Not if it throws: the thread then dies, and its owner is told.
    };
  }

  /** Stands in for {@code System.exit} in a topology's classes. */
  public static void exit(int status) {
    ExitRequest exit = new ExitRequest(status);
    Owner owner = OWNER.get();
    if (owner != null) {
      owner.acting().exitRequested(exit);
    }
    throw exit;
  }

  /** Stands in for {@code Runtime.exit} and {@code Runtime.halt} in a topology's classes. */
  public static void exit(Runtime unused, int status) {
    exit(status);
  }
}
