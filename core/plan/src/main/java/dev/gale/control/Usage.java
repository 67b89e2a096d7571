package dev.gale.control;

import java.io.Serializable;

/**
 * What a worker's JVM takes of its machine. In an embedded run, all workers tell of the same one.
 *
 * @param cores the CPU time of each second, lately
 * @param heapBytes the part of {@code residentBytes} that the heap has
 */
public record Usage(
    long pid,
    long cpuMillis,
    double cores,
    long residentBytes,
    long heapBytes,
    long heapUsedBytes,
    long heapMaxBytes)
    implements Serializable {}
