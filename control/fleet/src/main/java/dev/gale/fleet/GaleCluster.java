package dev.gale.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.client.Fleet;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;

/**
 * The Gale that a fleet runs on.
 *
 * @param healthWait returns once the topology of that name runs well, or throws with the cause
 */
public record GaleCluster(
    Nimbus.Iface nimbus, Fleet.Manner manner, BiConsumer<String, Duration> healthWait) {

  public Optional<TopologySummary> find(String name) throws TException {
    try {
      return Optional.of(nimbus.getTopologySummaryByName(name));
    } catch (NotAliveException absent) {
      return Optional.empty();
    }
  }

  public void awaitHealthy(String name) {
    healthWait.accept(name, manner.healthLimit());
  }

  /** In a process of its own, since a process holds the classes of only one topology. */
  public void run(String command, List<String> arguments) throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(List.of(manner.gale(), command));
    line.addAll(manner.flags());
    line.addAll(arguments);
    Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new ClusterException(
          printed
              .lines()
              .filter(said -> !said.endsWith(" s)..."))
              .collect(joining("\n    ", "'gale " + command + "' said:\n    ", "")),
          null);
    }
  }
}
