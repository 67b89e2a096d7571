package dev.gale.bridge.state;

import java.io.Serializable;
import java.time.Instant;

/**
 * How one checkpoint or savepoint went.
 *
 * @param millis how long it took to get as far as it has
 */
public record CheckpointRecord(long id, Instant startedAt, long millis, Stage stage)
    implements Serializable {
  public enum Stage {
    /** Its markers are on their way through the topology. */
    CUTTING,
    /** The snapshots are taken. Flink tells no more than this of a savepoint. */
    TAKEN,
    COMPLETED,
    FAILED
  }
}
