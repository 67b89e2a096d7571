package dev.gale.cli.command;

import dev.gale.bridge.client.Connection;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make a submit wait for its topologies' verdicts. */
final class HealthOptions {
  static final int USUAL_SECONDS = 180;

  @Option(
      names = "--wait-healthy",
      description = "Wait until the topology runs well, and fail with the cause if it does not.")
  boolean waits;

  @Option(
      names = "--wait-healthy-secs",
      paramLabel = "SECONDS",
      description = "The same, for at most this long. Default: " + USUAL_SECONDS + ".")
  @Nullable Integer seconds;

  boolean isAsked() {
    return waits || seconds != null;
  }

  /** Call once main has succeeded. */
  void check(Connection connection) {
    if (isAsked()) {
      connection.awaitHealthy(
          Duration.ofSeconds(Objects.requireNonNullElse(seconds, USUAL_SECONDS)));
    } else {
      connection.warnOfTrouble();
    }
  }
}
