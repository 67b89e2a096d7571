package dev.gale.control;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Something that a worker has seen one of its executors do for a while.
 *
 * @param stack where the executor's thread was meanwhile
 */
public record Symptom(Kind kind, String component, long sinceMillis, @Nullable String stack)
    implements Serializable {

  public enum Kind {
    /** It is in {@code open} or {@code prepare}, or waits to try again. */
    OPENING,
    /** A call of its code does not return. */
    STUCK,
    /** Tuples wait for it, and it waits for no other bolt. */
    BACKED_UP,
    /** A spout may emit no more, and hears of none of its tuples. */
    AT_MAX_PENDING,
    /** A bolt fails its tuples, or a spout's are failed. */
    FAILING,
    TIMING_OUT
  }
}
