package dev.gale.bridge.client;

import dev.gale.bridge.StormVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Replays one input on real Storm and on Gale. A service of an extension, on the Storm side. */
public interface Comparer {
  /**
   * How to compare.
   *
   * @param gale the command line of {@code bin/gale}
   * @param folder a private one, which the caller removes
   * @param run components that may run although they can reach other systems
   * @param settling null for one that suits the topology
   * @param override settings for Gale alone
   */
  record Request(
      String gale,
      Path folder,
      List<String> run,
      List<String> skip,
      int tuples,
      Duration recording,
      @Nullable Duration settling,
      Duration load,
      @Nullable Path override,
      Consumer<String> progress) {}

  /**
   * A main, in jars as the user has built them.
   *
   * @param topology which of those that it submits; null for the first
   */
  record Program(
      List<Path> jars,
      String mainClass,
      List<String> args,
      StormVersion storm,
      @Nullable String topology) {}

  /** The jars of a real Storm, with its server. */
  record Storm(String name, List<Path> jars) {}

  /** What the command line does with jars. */
  interface Tools {
    /** The extension's, its own first. */
    List<Path> ownJars();

    Storm realStorm(StormVersion version) throws IOException;

    /** Copies a jar of Gale's for that Storm's packages, with some classes renamed. */
    void fit(Path jar, Path copy, StormVersion version, Map<String, String> renamed)
        throws IOException;

    /** Says how objects of some classes could change another system, if they can. */
    Function<List<String>, Optional<String>> waysOutOf(List<Path> jars, StormVersion version)
        throws IOException;
  }

  Comparison compareJar(Program program, Request request, Tools tools) throws IOException;

  Comparison compareRunning(StormAddress storm, String name, Request request, Tools tools)
      throws IOException;
}
