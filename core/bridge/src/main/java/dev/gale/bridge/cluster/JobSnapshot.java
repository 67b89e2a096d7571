package dev.gale.bridge.cluster;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.state.CheckpointRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link Job} tells of itself, from one request.
 *
 * @param placedWorkers how many have a slot
 * @param readyWorkers how many of those have started
 * @param condition null if an earlier release started the job
 */
@SuppressWarnings("ArrayRecordComponent") // An opaque payload, never compared or changed.
public record JobSnapshot(
    byte[] control,
    List<byte[]> reports,
    List<ComponentError> errors,
    List<CheckpointRecord> checkpoints,
    @Nullable String restoreProgress,
    int placedWorkers,
    int readyWorkers,
    @Nullable JobCondition condition) {}
