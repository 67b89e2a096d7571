package dev.gale.link.program;

import dev.gale.link.classes.Jars;
import dev.gale.link.fix.Shims;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What Gale links jars against: its platform, and what older Storms and JDKs had on top of it. */
public final class LinkTarget implements AutoCloseable {
  /** Jars that may go behind the user's. Each is a folder that gale-legacy fills. */
  public enum Extra {
    /** The stand-ins and bridges. */
    SUPPORT,
    /** APIs that Storm has removed. They are old code too, and are linked like the user's. */
    REMOVED,
    /** How Storm 1.x encoded state. Its classes of Storm's take the place of today's. */
    STATE,
    /** What was on the class path of Storm 0.x. */
    LIBRARIES,
    CLOJURE,
    JAXB;

    public List<Path> jarsIn(Path legacy) throws IOException {
      try (Stream<Path> files = Files.list(legacy.resolve(name().toLowerCase(Locale.ROOT)))) {
        return files.filter(file -> file.toString().endsWith(".jar")).sorted().toList();
      }
    }
  }

  final Jars platform;
  final Jars support;
  final Jars oldState;
  final Shims shims;
  private final Path legacy;

  /** {@code legacy} is the folder in which gale-legacy gathers its jars. */
  public LinkTarget(List<Path> platformJars, Path legacy) throws IOException {
    this.legacy = legacy;
    platform = new Jars(platformJars);
    support = new Jars(jarsOf(List.of(Extra.SUPPORT, Extra.REMOVED)));
    oldState = new Jars(jarsOf(List.of(Extra.STATE)));
    shims = new Shims(support);
  }

  List<Path> jarsOf(List<Extra> extras) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Extra extra : extras) {
      jars.addAll(extra.jarsIn(legacy));
    }
    return jars;
  }

  boolean provides(String className) {
    return platform.hasClass(className) || support.hasClass(className);
  }

  boolean isRemovedApi(String className) {
    return className.startsWith("org/apache/storm/")
        && support.hasClass(className)
        && !platform.hasClass(className);
  }

  @Override
  public void close() {
    try (platform;
        support) {
      oldState.close();
    }
  }
}
