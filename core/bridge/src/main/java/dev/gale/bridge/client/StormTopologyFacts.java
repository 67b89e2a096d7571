package dev.gale.bridge.client;

import dev.gale.bridge.StormVersion;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topology on a Storm cluster, and how it would fare on Gale.
 *
 * @param jars copies, which last only for the call that is given them. None if they could not be
 *     had
 * @param classes those that its spouts, bolts, groupings and hooks are made of
 * @param refusal why Gale would not take it
 * @param explanation what {@code gale explain} prints for it
 */
public record StormTopologyFacts(
    String name,
    StormVersion storm,
    List<Path> jars,
    List<String> classes,
    @Nullable String refusal,
    List<String> risks,
    String explanation,
    Cost cost) {

  /**
   * What it takes on Storm. The rates are Storm's own, of the last ten minutes.
   *
   * @param systemExecutors ackers and event loggers, for which Gale needs no threads
   * @param boltSecondsPerSecond the time in {@code execute}, which may be spent waiting
   */
  public record Cost(
      int workers,
      int executors,
      int systemExecutors,
      long memoryMb,
      double executedPerSecond,
      double boltSecondsPerSecond) {}
}
