package dev.gale.bridge.worker;

import dev.gale.bridge.state.Notes;

/**
 * A worker's part in checkpoints. A cut is the moment in the flow of tuples that one checkpoint
 * holds. Only one is under way at a time, and ids rise. Thread-safe, and no method blocks.
 */
public interface CheckpointParticipant {
  /**
   * Comes before the first control state.
   *
   * @param isRecovery whether an earlier attempt failed, so that its last work was rolled back
   */
  void restore(Notes notes, boolean isRecovery);

  /** The worker answers with {@code cutDone}, and then writes no state until it is saved. */
  void cut(long id);

  /** Flink has taken its snapshot of the store. */
  void saved(long id);

  /**
   * The checkpoint is complete, and holds all earlier cuts too. The answer is {@code commitDone}.
   */
  void commit(long id);

  /** Every worker's bolts have committed, so the spouts may be acked. */
  void release(long id);
}
