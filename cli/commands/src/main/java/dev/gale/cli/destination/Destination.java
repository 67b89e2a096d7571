package dev.gale.cli.destination;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StartingCluster;
import dev.gale.cli.launcher.StormSide;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/**
 * Where this command goes, now that its flags and config are read.
 *
 * @param flagOptions the Flink options that came from flags
 */
public record Destination(
    StormSide storm,
    TargetChoice choice,
    Map<String, String> flagOptions,
    GaleDirectory directory) {

  /** What a command does with a cluster. It returns the exit status. */
  public interface Use {
    int with(Connection connection) throws IOException, InterruptedException;
  }

  public boolean isEmbedded() {
    return choice.kind() == null || choice.kind() == TargetKind.EMBEDDED;
  }

  public boolean isServer() {
    return choice.kind() == TargetKind.SERVER;
  }

  /** Whose JVMs the target has, as far as is known without asking it. */
  public Hosting hosting() {
    Hosting local = directory.isOneOfSeveralMachines() ? Hosting.SESSION : Hosting.LOCAL_CLUSTER;
    return switch (Objects.requireNonNullElse(choice.kind(), TargetKind.EMBEDDED)) {
      case EMBEDDED -> Hosting.EMBEDDED;
      case CLUSTER_DIRECT -> local;
      case SESSION -> Hosting.SESSION;
      case YARN, KUBERNETES -> Hosting.DEDICATED;
      case SERVER -> storm.client().usesLocalCluster() ? local : Hosting.DEDICATED;
    };
  }

  /** Goes through the server if that is the target, and else does its work in this process. */
  public int connect(Use use) throws IOException, InterruptedException {
    if (isServer()) {
      try (Connection connection = storm.client().connectToServer()) {
        return use.with(connection);
      }
    }
    requireCluster();
    try (Cluster cluster =
            new StartingCluster(() -> FlinkTargets.connect(choice, flagOptions, directory));
        Connection connection = storm.client().connect(cluster)) {
      return use.with(connection);
    }
  }

  /**
   * The Flink itself, for the caller to close. Only the server of {@code gale cluster} can be
   * bypassed.
   */
  public Cluster flink() {
    requireCluster();
    if (!isServer()) {
      // A server's flags are defaults for new topologies, and no change to those that run.
      return FlinkTargets.connect(choice, Map.of(), directory);
    }
    if (!storm.client().usesLocalCluster()) {
      throw new RefusedException(
          "A server cannot answer this, as Nimbus has no such call. Name the server's Flink with --jobmanager or"
              + " --target, or look at the TaskManagers in Flink's web UI.");
    }
    return FlinkTargets.connect(
        new TargetChoice(TargetKind.CLUSTER_DIRECT, choice.flinkOptions(), choice.storageDir()),
        Map.of(),
        directory);
  }

  private void requireCluster() {
    if (isEmbedded()) {
      String cause =
          choice.kind() == null
              ? "No cluster is configured."
              : "The target is embedded, which lasts only as long as one 'gale jar'.";
      throw new RefusedException(
          cause
              + " Start one on this machine with 'gale cluster start', or name one with --target,"
              + " --jobmanager, or gale.target or nimbus.seeds in storm.yaml.");
    }
  }
}
