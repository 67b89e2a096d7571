package dev.gale.flink.task;

import dev.gale.bridge.ClassPath;
import dev.gale.loader.TopologyClassLoader;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Lets workers in the submitter's JVM use its class loader, and so see its statics. */
public final class SharedLoaders {
  private static final Map<String, ClassLoader> BY_JOB = new ConcurrentHashMap<>();

  private SharedLoaders() {}

  public static void share(String jobId, ClassLoader loader) {
    BY_JOB.put(jobId, loader);
  }

  public static void withdraw(String jobId) {
    BY_JOB.remove(jobId);
  }

  /** Gives the job's next attempt classes of its own, whose initializers run again. */
  static void renew(String jobId, ClassPath classPath) {
    if (!classPath.equals(ClassPath.INHERITED)) {
      BY_JOB.computeIfPresent(
          jobId,
          (id, spoiled) -> new TopologyClassLoader(classPath, ClassPath.class.getClassLoader()));
    }
  }

  static @Nullable ClassLoader find(String jobId) {
    return BY_JOB.get(jobId);
  }
}
