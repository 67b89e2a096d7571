package dev.gale.runtime.shell;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.slf4j.LoggerFactory;

/**
 * Each shell leaves a JVM shutdown hook for its heartbeat timer, and keeps no reference to it. The
 * hook does nothing of use, but would hold the topology's classes for as long as the JVM lives.
 */
final class HeartbeatHooks {
  /** As Guava names them. */
  private static final String PREFIX =
      "DelayedShutdownHook-for-" + ScheduledThreadPoolExecutor.class.getName();

  private HeartbeatHooks() {}

  /** Removes those of this topology. */
  static void remove() {
    try {
      for (Thread hook : allHooks()) {
        if (hook.getName().startsWith(PREFIX)
            && hook.getContextClassLoader() == HeartbeatHooks.class.getClassLoader()) {
          Runtime.getRuntime().removeShutdownHook(hook);
        }
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException | IllegalStateException e) {
      // Flink's JVMs open java.lang. Any other, or one that is exiting, has no use for the memory.
      LoggerFactory.getLogger(HeartbeatHooks.class).debug("Shutdown hooks stay in place", e);
    }
  }

  private static List<Thread> allHooks() throws ReflectiveOperationException {
    Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
    Field hooks = registry.getDeclaredField("hooks");
    hooks.setAccessible(true);
    synchronized (registry) {
      return hooks.get(null) instanceof Map<?, ?> all
          ? all.keySet().stream().map(Thread.class::cast).toList()
          : List.of();
    }
  }
}
