package dev.gale.flink.rest;

import dev.gale.bridge.cluster.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks a Flink for its TaskManagers. */
public final class TaskManagers {
  private static final Pattern HOST = Pattern.compile("@(.+):\\d+/");

  private TaskManagers() {}

  public static List<Machine> of(RestApi flink) {
    List<Machine> machines = new ArrayList<>();
    for (var manager : flink.get("/taskmanagers").path("taskmanagers")) {
      // The RPC address of one that shares the JobManager's process has no host.
      Matcher host = HOST.matcher(manager.path("path").asText());
      machines.add(
          new Machine(
              manager.path("id").asText(),
              host.find() ? host.group(1) : "localhost",
              manager.path("slotsNumber").asInt(),
              manager.path("freeSlots").asInt(),
              manager.path("blocked").asBoolean(),
              manager.at("/hardware/cpuCores").asInt(),
              manager.at("/hardware/physicalMemory").asLong()));
    }
    return machines;
  }
}
