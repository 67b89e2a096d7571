package dev.gale.compare.replay;

import java.io.Serializable;
import java.util.List;

/**
 * One thing that a task did. Those of a task are in order.
 *
 * @param source the component and stream of the tuple
 * @param sourceTask the index, in its component, of the task that emitted it
 * @param values as {@link ValueText} shows them
 */
public record Event(
    Kind kind, String component, int task, Source source, int sourceTask, List<String> values)
    implements Serializable {
  public enum Kind {
    EMIT,
    EXECUTE,
    TICK,
    /** An ack or a fail, which is the first of the values. */
    VERDICT
  }

  public record Source(String component, String stream) implements Serializable {}
}
