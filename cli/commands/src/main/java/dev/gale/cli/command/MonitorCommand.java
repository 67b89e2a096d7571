package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TopologyCommands.Watch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "monitor",
    description = "Prints a component's throughput until Ctrl-C.",
    footer = {"  gale monitor clicks", "  gale monitor clicks -m split -i 1 -w transferred"})
public final class MonitorCommand extends RemoteCommand {

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(
      names = {"-m", "--component"},
      paramLabel = "ID",
      description = "The component. Without one, they are listed.")
  @Nullable String component;

  @Option(
      names = {"-s", "--stream"},
      paramLabel = "ID",
      description = "Its stream. Default: default.")
  String stream = "default";

  @Option(
      names = {"-w", "--watch"},
      paramLabel = "COUNT",
      description = "emitted, the default, or transferred.")
  String count = "emitted";

  @Option(
      names = {"-i", "--interval"},
      paramLabel = "SECONDS",
      description = "The time between lines. Default: 4.")
  int intervalSeconds = 4;

  @Option(names = "--json", description = "Print each line as JSON.")
  boolean json;

  @Override
  void validate() {
    requireAtLeast(1, "-i", intervalSeconds);
    if (!List.of("emitted", "transferred").contains(count)) {
      throw usage("-w must be emitted or transferred.");
    }
  }

  @Override
  void run(Connection cluster) throws InterruptedException {
    Duration interval = Duration.ofSeconds(intervalSeconds);
    Watch watch = new Watch(component, stream, count.equals("transferred"), interval);
    cluster.topologies().monitor(name, watch, json);
  }
}
