package dev.gale.bridge.cluster;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One of Flink's TaskManagers.
 *
 * @param isBlocked whether Flink places no new work on it
 * @param cores of its host or container, as is {@code memoryBytes}
 */
public record Machine(
    String id,
    String host,
    int slots,
    int freeSlots,
    boolean isBlocked,
    int cores,
    long memoryBytes) {
  /**
   * The system property with the name that {@code gale cluster run} knows this machine by. A
   * setting would travel with a topology to other machines.
   */
  public static final String NAME_PROPERTY = "gale.host";

  /** For sums of cores and memory, which the TaskManagers of one host share. */
  public static List<Machine> onePerHost(List<Machine> all) {
    Map<String, Machine> byHost = new TreeMap<>();
    all.forEach(machine -> byHost.putIfAbsent(machine.host, machine));
    return List.copyOf(byHost.values());
  }
}
