package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.StormClient;
import dev.gale.cli.cluster.ClusterPlan.DrpcPorts;
import dev.gale.cli.run.GaleDirectory;
import dev.gale.cli.run.StormSide;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** Reads from the server's settings which DRPC ports a cluster should have. */
final class DrpcChoice {
  private static final String UNSET = "null";
  private static final Set<String> THIS_MACHINE = Set.of(UNSET, "", "localhost", "127.0.0.1");

  private DrpcChoice() {}

  /** Null if the settings name only other machines' servers. A port of 0 is any that is free. */
  static @Nullable DrpcPorts of(StartOptions options) throws IOException {
    GaleDirectory gale = GaleDirectory.required();
    var sources =
        new ConfigSources(null, gale.stormYaml(options.stormYaml), List.of(), options.override);
    // Loading Storm changes this thread's context loader, in which Flink looks for its own parts.
    try (var unused = TemporaryClassLoaderContext.of(DrpcChoice.class.getClassLoader())) {
      return of(
          StormSide.load(List.of(), sources, gale.scratch()).client(), options.serverPort == 0);
    }
  }

  private static @Nullable DrpcPorts of(StormClient settings, boolean takesFreePorts) {
    if (Stream.of(settings.confValue("drpc.servers").split(" ", -1))
        .noneMatch(THIS_MACHINE::contains)) {
      return null;
    }
    int http = port(settings, DrpcPorts.HTTP);
    return takesFreePorts
        ? new DrpcPorts(0, 0, Math.min(http, 0))
        : new DrpcPorts(
            port(settings, DrpcPorts.CALLERS), port(settings, DrpcPorts.TOPOLOGIES), http);
  }

  private static int port(StormClient settings, String key) {
    String value = settings.confValue(key);
    try {
      return value.equals(UNSET) ? -1 : Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw new RefusedException(key + " is " + value + ", which is not a port.", e);
    }
  }
}
