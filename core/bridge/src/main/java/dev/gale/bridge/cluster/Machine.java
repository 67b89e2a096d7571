package dev.gale.bridge.cluster;

/**
 * One of Flink's TaskManagers.
 *
 * @param isBlocked whether Flink places no new work on it
 */
public record Machine(String id, String host, int slots, int freeSlots, boolean isBlocked) {}
