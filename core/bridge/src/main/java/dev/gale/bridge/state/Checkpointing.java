package dev.gale.bridge.state;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What Flink must know of a topology whose state and acks follow its checkpoints.
 *
 * @param folder its own among the cluster's checkpoints
 * @param hasState whether any bolt needs the {@link StateStore}
 * @param layout goes into each checkpoint, and only the Storm side reads it
 */
public record Checkpointing(
    Duration interval, String folder, boolean hasState, String layout, @Nullable Restore restore)
    implements Serializable {}
