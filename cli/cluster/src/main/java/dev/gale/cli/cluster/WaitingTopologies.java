package dev.gale.cli.cluster;

import dev.gale.bridge.Storage;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.StormClient;
import dev.gale.cli.launcher.StormSide;
import dev.gale.flink.control.Launch;
import dev.gale.flink.ship.JobJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a cluster whose processes have ended would bring back at its next start: the jobs whose jars
 * Flink has kept, and the topologies that were between two jobs.
 */
record WaitingTopologies(ClusterDirectory directory, ClusterPlan plan) {
  private static final ConfigSources NO_CONFIG = new ConfigSources(null, null, List.of(), null);

  List<String> names() throws IOException {
    List<Launch> launches = launches();
    Storage storage = plan.storage(directory);
    return sortedNames(StormSide.ask(NO_CONFIG, storm -> namesById(launches, storm, storage)));
  }

  /** Deletes what the storage holds of them, and returns their names. */
  List<String> drop() throws IOException {
    List<Launch> launches = launches();
    Storage storage = plan.storage(directory);
    for (Launch launch : launches) {
      storage.delete(launch.folder());
    }
    return StormSide.ask(
        NO_CONFIG,
        storm -> {
          Map<String, String> names = namesById(launches, storm, storage);
          storm.forget(names.keySet(), storage);
          return sortedNames(names);
        });
  }

  private static Map<String, String> namesById(
      List<Launch> launches, StormClient storm, Storage storage) {
    Map<String, String> names = new HashMap<>(storm.rebalancesIn(storage));
    launches.forEach(launch -> names.put(launch.deployment().id(), launch.deployment().name()));
    return names;
  }

  private static List<String> sortedNames(Map<String, String> namesById) {
    return namesById.values().stream().distinct().sorted().toList();
  }

  private List<Launch> launches() throws IOException {
    // Where Flink keeps each job's files until the job ends for good.
    Path blobs = directory.recovery().resolve(plan.id()).resolve("blob");
    List<Launch> launches = new ArrayList<>();
    if (Files.isDirectory(blobs)) {
      try (Stream<Path> files = Files.walk(blobs)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          JobJar.launchIn(file).ifPresent(launches::add);
        }
      }
    }
    return launches;
  }
}
