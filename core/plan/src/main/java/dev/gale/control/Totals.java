package dev.gale.control;

import java.io.Serializable;
import java.util.Map;

/**
 * An executor's counts at one moment, without the system's streams.
 *
 * @param executedFrom by the component that sent the tuples
 */
public record Totals(
    long emitted, long acked, long failed, Map<String, Long> executedFrom, Vitals vitals)
    implements Serializable {}
