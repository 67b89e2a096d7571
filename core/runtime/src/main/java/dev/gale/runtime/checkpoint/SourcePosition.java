package dev.gale.runtime.checkpoint;

import java.util.List;
import java.util.Map;

/**
 * Where a spout task is in its source, so that a checkpoint holds that together with the state.
 * Called under the executor's lock, from any thread.
 */
public interface SourcePosition {
  /** Whether the restored state holds this message already, so that it is acked and not emitted. */
  boolean isRestored(Object messageId);

  void emitted(Object messageId);

  void failed(Object messageId);

  /** What is emitted from now on comes after the cut. */
  void marked();

  /**
   * The position at the cut.
   *
   * @param open the messages that are pending or ended after it, whenever they were emitted
   */
  Map<String, String> notes(List<Object> open);

  /** Comes after the spout's own, and not under the lock. */
  default void close() {}
}
