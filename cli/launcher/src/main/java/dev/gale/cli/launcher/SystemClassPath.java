package dev.gale.cli.launcher;

import dev.gale.bridge.RefusedException;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Adds jars to Flink's own class loader, where Flink looks for Hadoop. Which are needed is known
 * only once the config is read, and an agent is the JDK's one way to add them by then.
 */
public final class SystemClassPath {
  private static volatile @Nullable Instrumentation instrumentation;

  private SystemClassPath() {}

  /** The JVM calls this before main, as the jar's manifest says. */
  public static void agentmain(String unused, Instrumentation given) {
    instrumentation = given;
  }

  static void append(List<Path> jars) throws IOException {
    Instrumentation jvm = instrumentation;
    if (jvm == null) {
      throw new RefusedException("Start Gale with bin/gale.");
    }
    StringBuilder classPath = new StringBuilder(System.getProperty("java.class.path"));
    for (Path jar : jars) {
      try (JarFile file = new JarFile(jar.toFile())) {
        jvm.appendToSystemClassLoaderSearch(file);
      }
      classPath.append(File.pathSeparator).append(jar);
    }
    System.setProperty("java.class.path", classPath.toString());
  }
}
