package dev.gale.cli.cluster;

import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StormYaml;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonAutoDetect;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the user can choose about the cluster. Null is no choice. The plan stores these fields. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
final class StartOptions {
  @Option(
      names = "--taskmanagers",
      paramLabel = "N",
      description = "How many TaskManagers to run. Default: 1.")
  @Nullable Integer taskManagers;

  @Option(
      names = "--heap",
      paramLabel = "SIZE",
      description =
          "The most heap that a worker may take if its topology names no size. Default: 2g.")
  @Nullable String heap;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description =
          "The Gale server's port; 0 takes free ones, for DRPC and the dashboard too. Default: nimbus.thrift.port.")
  @Nullable Integer serverPort;

  @Option(
      names = "--flink-port",
      paramLabel = "PORT",
      description =
          "The port of Flink's dashboard and REST API; 0 takes a free one. Default: 8081.")
  @Nullable Integer flinkPort;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "A Flink option, for the cluster and its jobs.")
  Map<String, String> flinkOptions = new LinkedHashMap<>();

  @Option(names = "--config", paramLabel = "FILE", description = "The server's storm.yaml.")
  @Nullable Path stormYaml;

  @Option(
      names = "--override",
      paramLabel = "FILE",
      description = "Settings that beat every topology's own.")
  @Nullable Path override;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      description =
          "On several machines, how the others reach this one. Default: storm.local.hostname, or its own name.")
  @Nullable String host;

  boolean isAnyGiven() {
    return !flinkOptions.isEmpty()
        || Stream.of(taskManagers, heap, serverPort, flinkPort, stormYaml, override, host)
            .anyMatch(Objects::nonNull);
  }

  int taskManagerCount() {
    return taskManagers == null ? 1 : taskManagers;
  }

  /** These choices, and those of {@code lower} where none was made. */
  StartOptions over(StartOptions lower) {
    StartOptions both = new StartOptions();
    both.taskManagers = either(taskManagers, lower.taskManagers);
    both.serverPort = either(serverPort, lower.serverPort);
    both.flinkPort = either(flinkPort, lower.flinkPort);
    both.stormYaml = either(stormYaml, lower.stormYaml);
    both.host = either(host, lower.host);
    both.override = either(override, lower.override);
    // The heap and Flink's port can each be chosen by a flag or by an option.
    boolean sizesHeap =
        FlinkSetup.SIZES_THAT_DECIDE_THE_HEAP.stream().anyMatch(flinkOptions::containsKey);
    both.heap = sizesHeap ? heap : either(heap, lower.heap);
    both.flinkOptions.putAll(lower.flinkOptions);
    if (heap != null) {
      FlinkSetup.SIZES_THAT_DECIDE_THE_HEAP.forEach(both.flinkOptions::remove);
    }
    if (flinkPort != null) {
      both.flinkOptions.remove("rest.port");
    }
    both.flinkOptions.putAll(flinkOptions);
    return both;
  }

  /** Names the files so that a start from another folder or environment finds the same. */
  void anchorFiles(GaleDirectory gale) {
    Path found = StormYaml.ofDaemon(gale).find(stormYaml);
    stormYaml = found == null ? null : found.toAbsolutePath();
    override = override == null ? null : override.toAbsolutePath();
    flinkOptions.replaceAll(
        (key, value) ->
            key.matches("security\\.ssl\\..*store")
                ? Path.of(value).toAbsolutePath().toString()
                : value);
  }

  private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first == null ? second : first;
  }
}
