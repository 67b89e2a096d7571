package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.flink.session.RestAddress;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/**
 * What a started cluster consists of. It is stored from the start until the stop.
 *
 * @param id marks the cluster's processes and its data in ZooKeeper
 * @param given the options of the start, which a start after a crash takes over
 * @param flinkOptions the user's, from there and from storm.yaml. They also go to each job.
 * @param storageDir the user's {@code gale.storage.dir}
 * @param daemons in the order in which they start
 */
record ClusterPlan(
    int version,
    String id,
    Ports ports,
    StartOptions given,
    Map<String, String> flinkOptions,
    @Nullable String storageDir,
    List<Daemon> daemons) {
  static final int VERSION = 1;
  static final String LOOPBACK = "127.0.0.1";
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** {@code drpc} is null if the cluster serves none. */
  record Ports(int server, int flink, int zooKeeper, @Nullable DrpcPorts drpc) {}

  /** {@code http} is negative if it is off. */
  record DrpcPorts(int callers, int topologies, int http) {
    static final String CALLERS = "drpc.port";
    static final String TOPOLOGIES = "drpc.invocations.port";
    static final String HTTP = "drpc.http.port";
  }

  /** A process that the supervisor keeps running. */
  record Daemon(String name, List<String> command) {}

  static Optional<ClusterPlan> read(ClusterDirectory directory) {
    try {
      JsonNode stored = JSON.readTree(Files.readString(directory.plan()));
      if (stored.path("version").asInt() != VERSION) {
        throw new RefusedException(
            directory.plan() + " is from a later release of Gale. Stop the cluster with that one.");
      }
      return Optional.of(JSON.treeToValue(stored, ClusterPlan.class));
    } catch (NoSuchFileException stopped) {
      return Optional.empty();
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot read %s. End the processes named in %s, and delete both."
              .formatted(directory.plan(), directory.pids()),
          e);
    }
  }

  /**
   * What a start after a crash takes over. The topologies that come back need as many TaskManagers
   * as they had, whatever the default is by now.
   */
  StartOptions optionsToResume() {
    StartOptions had = new StartOptions();
    had.taskManagers =
        (int)
            daemons.stream()
                .filter(it -> it.name().startsWith(DaemonCommands.TASK_MANAGER))
                .count();
    return given.over(had);
  }

  void write(ClusterDirectory directory) throws IOException {
    ClusterDirectory.replace(
        directory.plan(), JSON.writerWithDefaultPrettyPrinter().writeValueAsString(this));
  }

  FlinkStorage storage(ClusterDirectory directory) {
    return storageDir == null
        ? FlinkStorage.local(directory.storage())
        : FlinkStorage.named(storageDir, flinkOptions);
  }

  String serverAddress() {
    return LOOPBACK + ":" + ports.server();
  }

  RestAddress flinkAddress() {
    Map<String, String> options = new HashMap<>(flinkOptions);
    options.put("rest.address", LOOPBACK + ":" + ports.flink());
    return RestAddress.of(options);
  }
}
