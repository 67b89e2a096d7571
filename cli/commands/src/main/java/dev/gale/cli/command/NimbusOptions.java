package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that lead to a cluster of real Storm. */
final class NimbusOptions {
  @Option(
      names = "--nimbus",
      required = true,
      paramLabel = "HOST[:PORT]",
      description = "A Nimbus of the Storm cluster, from 0.9 on.")
  String nimbus;

  @Option(
      names = "--storm-config",
      paramLabel = "FILE",
      description = "The storm.yaml of a client of that cluster, if it demands a login.")
  @Nullable Path stormYaml;

  StormAddress address() {
    return addressOf(nimbus, stormYaml);
  }

  static StormAddress addressOf(String nimbus, @Nullable Path stormYaml) {
    String[] hostAndPort = nimbus.split(":(?=\\d{1,5}$)", 2);
    if (!hostAndPort[0].matches("\\w[\\w.-]*|\\[[\\p{XDigit}:.]+]")) {
      throw new RefusedException("--nimbus must be HOST or HOST:PORT, but it is " + nimbus + ".");
    }
    return new StormAddress(
        hostAndPort[0], hostAndPort.length > 1 ? Integer.valueOf(hostAndPort[1]) : null, stormYaml);
  }
}
