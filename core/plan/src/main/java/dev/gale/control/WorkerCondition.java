package dev.gale.control;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a worker has noticed about itself. Times are in milliseconds, by its own clock.
 *
 * @param symptomsEndedAt when it last had any
 * @param idleChangedAt when its last tuple came if it is idle, or else the first after a lull
 * @param unsettled by bolt, the tracked tuples that it has kept and neither acked nor failed
 */
public record WorkerCondition(
    List<Symptom> symptoms,
    long symptomsEndedAt,
    boolean isIdle,
    long idleChangedAt,
    long lastTupleAt,
    Map<String, Long> unsettled)
    implements Serializable {}
