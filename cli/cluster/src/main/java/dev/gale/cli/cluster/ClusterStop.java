package dev.gale.cli.cluster;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StormSide;
import dev.gale.flink.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.util.FileUtils;

/**
 * Closes the cluster's topologies, ends its processes and removes all but its blobs, its
 * ZooKeeper's data and its logs.
 */
record ClusterStop(ClusterDirectory directory, Consumer<String> progress) {
  private static final int WAIT_FOR_ACKS_SECONDS = 2;
  private static final String NONE = "No cluster is running on this machine.";

  /** Returns what to tell the user. */
  String run(boolean keepsTopologies) throws IOException {
    if (!Files.exists(directory.plan())) {
      return NONE;
    }
    try (var unused = directory.lock()) {
      ClusterPlan plan = ClusterPlan.read(directory).orElse(null);
      if (plan == null) {
        return NONE;
      }
      Processes processes = new Processes(directory, plan);
      boolean wasRunning = processes.anyRuns();
      if (plan.membership() != null) {
        processes.endAll();
        leave(plan);
        removeFiles(directory);
        return "This machine has left the cluster. The topologies run on while others are up.";
      }
      if (keepsTopologies) {
        processes.endAll();
        return "The cluster has stopped. 'gale cluster start' brings its topologies back.";
      }
      Files.deleteIfExists(directory.clientSettings());
      if (wasRunning) {
        stop(processes);
      }
      List<String> dropped = dropTopologies(plan);
      removeFiles(directory);
      if (wasRunning) {
        return "The cluster has stopped.";
      }
      return dropped.isEmpty()
          ? NONE
          : NONE
              + " Dropped the topologies that waited for its next start: "
              + String.join(", ", dropped);
    }
  }

  private void leave(ClusterPlan plan) {
    try {
      plan.machines(directory).leave(plan.host());
    } catch (IOException | ClusterException e) {
      progress.accept("The others will see this machine as silent. " + e.getMessage());
    }
  }

  private List<String> dropTopologies(ClusterPlan plan) {
    try {
      return new WaitingTopologies(directory, plan).drop();
    } catch (IOException | RuntimeException e) {
      progress.accept(
          "The cluster's topologies are dropped, but their files may be left. " + e.getMessage());
      return List.of();
    }
  }

  private void stop(Processes processes) {
    try {
      if (processes.plan().flinkAddress().api().get("/overview").path("jobs-running").asInt() > 0) {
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
        List<String> names = flink.jobs().stream().map(job -> job.deployment().name()).toList();
        progress.accept(
            "Closing and dropping these topologies, which 'gale cluster stop --keep' keeps: "
                + String.join(", ", names));
        names.forEach(name -> nimbus.topologies().kill(name, WAIT_FOR_ACKS_SECONDS));
      }
    }
  }

  static void removeFiles(ClusterDirectory directory) throws IOException {
    for (Path path :
        List.of(
            directory.clientSettings(),
            directory.host(),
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
