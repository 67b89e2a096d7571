package dev.gale.loader;

import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.channels.Channel;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.Timer;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * What a topology's classes have opened, and a Storm worker's JVM would end by exiting: pools,
 * timers, sockets, child processes and shutdown hooks. {@link OpeningRewriter} has them say so.
 * Thread-safe.
 */
public final class Leftovers {
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** A timer runs on when user code has dropped it. Those made later come and go with tuples. */
  private static final int MAX_PINNED = 256;

  private final ClassLoader loader;

  /** Made at once, as Flink may have closed the jar with its class by the time it is needed. */
  private final LeftThreads threads;

  /** By identity: a constructor adds its object before a user's hashCode could work. */
  private final Set<Reference<?>> opened = new HashSet<>();

  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  private final List<Object> pinned = new ArrayList<>();
  private final Set<Thread> hooks = Collections.newSetFromMap(new WeakHashMap<>());
  private boolean isOver;

  Leftovers(ClassLoader loader, Predicate<String> definesClass) {
    this.loader = loader;
    threads = new LeftThreads(loader, definesClass);
  }

  /** Called by a topology's classes with what they have just opened. */
  public static void opened(@Nullable Object thing) {
    if (thing != null
        && STACK.getCallerClass().getClassLoader() instanceof TopologyClassLoader topology) {
      topology.leftovers.add(thing);
    }
  }

  /** Called by a topology's classes with a shutdown hook that they are about to add. */
  public static void hooking(Thread hook) {
    if (STACK.getCallerClass().getClassLoader() instanceof TopologyClassLoader topology) {
      synchronized (topology.leftovers) {
        topology.leftovers.hooks.add(hook);
      }
    }
  }

  private void add(Object thing) {
    synchronized (this) {
      if (!isOver) {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
          opened.remove(gone);
        }
        opened.add(new WeakReference<>(thing, collected));

        if ((thing instanceof Timer || thing instanceof ScheduledExecutorService)
            && pinned.size() < MAX_PINNED) {
          pinned.add(thing);
        }
        return;
      }
    }
    closeNow(thing);
    // An error, so that it ends a loop that reconnects after each exception.
    throw new ThreadsEnded();
  }

  private static final class ThreadsEnded extends Error {
    ThreadsEnded() {
      super("The topology's worker has stopped");
    }
  }

  /** Returns the threads that nothing could end. */
  List<Thread> end() {
    runShutdownHooks();
    List<Object> things;
    synchronized (this) {
      isOver = true;
      things = opened.stream().<Object>map(Reference::get).filter(Objects::nonNull).toList();
    }
    Predicate<Object> isSelected = thing -> thing instanceof Selector || thing instanceof Channel;
    // The JDK's own go first, as a client may wait for its server.
    Comparator<Object> jdkFirst =
        Comparator.comparing(thing -> !thing.getClass().getModule().isNamed());
    close(things.stream().filter(isSelected.negate()).sorted(jdkFirst).toList());
    List<Thread> stuck = threads.end();
    // An event loop that lives on would spin on its closed selector.
    if (stuck.isEmpty()) {
      close(things.stream().filter(isSelected).toList());
    }
    unregisterBeans();
    return stuck;
  }

  private void runShutdownHooks() {
    List<Thread> added;
    synchronized (this) {
      added = new ArrayList<>(hooks);
    }
    try {
      added.removeIf(hook -> hook == null || !Runtime.getRuntime().removeShutdownHook(hook));
    } catch (IllegalStateException jvmIsExiting) {
      return; // It runs them itself.
    }
    added.forEach(Thread::start);
    LeftThreads.await(PATIENCE, () -> added.stream().noneMatch(Thread::isAlive));
  }

  /** Some of these are user code, and closing a TLS socket can wait for its peer. */
  private static void close(List<Object> things) {
    Thread closer =
        UserThreads.newThread(
            "gale-leftover",
            Leftovers.class.getClassLoader(),
            () -> things.forEach(Leftovers::closeNow));
    closer.start();
    LeftThreads.await(PATIENCE, () -> !closer.isAlive());
  }

  private static void closeNow(Object thing) {
    try {
      if (thing instanceof ExecutorService pool) {
        pool.shutdownNow();
      } else if (thing instanceof Timer timer) {
        timer.cancel();
      } else if (thing instanceof Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      } else if (thing instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (IOException | RuntimeException alreadyBroken) {
      // Nobody is left to tell.
    }
  }

  /** The JVM's own registry would keep the topology's classes in memory. */
  private void unregisterBeans() {

    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    for (ObjectName name : beans.queryNames(null, null)) {
      try {
        if (beans.getClassLoaderFor(name) == loader) {
          beans.unregisterMBean(name);
        }
      } catch (JMException | RuntimeException gone) {
        // Its owner was quicker.
      }
    }
  }
}
