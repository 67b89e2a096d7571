package dev.gale.cli.cluster;

import dev.gale.bridge.Cluster;
import dev.gale.bridge.Job;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.Connection;
import dev.gale.cli.run.GaleDirectory;
import dev.gale.cli.run.StormSide;
import dev.gale.flink.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.util.FileUtils;

/**
 * Closes a local cluster's topologies, ends its processes and removes all but its blobs, its
 * ZooKeeper's data and its logs.
 */
record ClusterStop(ClusterDirectory directory, Consumer<String> progress) {
  private static final int WAIT_FOR_ACKS_SECONDS = 2;

  /** Returns whether any process was running. */
  boolean run() throws IOException {
    if (!Files.exists(directory.plan())) {
      return false;
    }
    try (var unused = directory.lock()) {
      Optional<Processes> running =
          ClusterPlan.read(directory)
              .map(plan -> new Processes(directory, plan))
              .filter(Processes::anyRuns);
      Files.deleteIfExists(directory.clientSettings());
      running.ifPresent(this::stop);
      removeFiles(directory);
      return running.isPresent();
    }
  }

  private void stop(Processes processes) {
    try {
      if (processes.plan().flinkAddress().api().get("/overview").path("jobs-running").asInt() > 0) {
        progress.accept("Closing the topologies");
        killTopologies();
      }
    } catch (IOException | RuntimeException e) {
      progress.accept("The topologies end with their TaskManagers, not before. " + e.getMessage());
    }
    processes.endAll();
  }

  /** As {@code gale kill} does, and without the server, which may be down. */
  private void killTopologies() throws IOException {
    Path scratch = GaleDirectory.required().scratch();
    Target.Settings settings =
        new Target.Settings(Map.of(), null, directory.galeDir(), scratch, progress);
    try (Cluster flink = new LocalTarget().connect(settings)) {
      StormSide storm =
          StormSide.load(List.of(), new ConfigSources(null, null, List.of(), null), scratch);
      try (Connection nimbus = storm.client().connect(flink)) {
        for (Job job : flink.jobs()) {
          nimbus.topologies().kill(job.deployment().name(), WAIT_FOR_ACKS_SECONDS);
        }
      }
    }
  }

  static void removeFiles(ClusterDirectory directory) throws IOException {
    for (Path path :
        List.of(
            directory.clientSettings(),
            directory.plan(),
            directory.pids(),
            directory.conf(),
            directory.work(),
            directory.recovery(),
            directory.storage().resolve("jobs"),
            directory.lib())) {
      FileUtils.deleteFileOrDirectory(path.toFile());
    }
  }
}
