package dev.gale.bridge.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Commands for many topologies. Each goes on after one has failed, and then returns false. */
public interface Fleet {

  /**
   * How they work.
   *
   * @param gale the command line of {@code bin/gale}, as each submit needs a process of its own
   * @param flags those that lead such a process to this cluster
   * @param parallel how many topologies change at once
   * @param healthLimit how long one may take to become healthy
   */
  record Manner(String gale, List<String> flags, int parallel, Duration healthLimit) {}

  /**
   * Topologies that move between Storm and Gale.
   *
   * @param folder where they are kept, with how far each has come
   * @param names none for all
   * @param drainSeconds null for each one's message timeout
   * @param isForced whether one stays on Gale that gets no tuple there
   */
  record Move(
      StormAddress storm,
      Path folder,
      List<String> names,
      @Nullable Integer drainSeconds,
      boolean isForced) {}

  boolean apply(Path file, boolean isDryRun, boolean prunes, boolean adopts);

  /** {@code objection} may say why a topology is to stay on Storm. */
  boolean moveFromStorm(Move move, Function<StormTopologyFacts, Optional<String>> objection);

  boolean moveBack(Move move);

  /** Writes the file for {@link #apply} that lists the topologies which have moved. */
  void writeFileOfMoved(Path folder, Path file);
}
