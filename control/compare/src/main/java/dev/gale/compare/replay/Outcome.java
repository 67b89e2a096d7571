package dev.gale.compare.replay;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one process has seen.
 *
 * @param failure why it is of no use
 * @param recorded the tuples of the recording, by spout
 * @param microsPerTuple the process's CPU time for each tuple of a spout, or NaN
 */
public record Outcome(
    @Nullable String failure,
    Map<String, Integer> recorded,
    List<Event> events,
    double microsPerTuple,
    long heapBytes)
    implements Serializable {
  public static final String FILE = "outcome";
}
