package dev.gale.application;

import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import dev.gale.bridge.ClusterException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/** Decides when to give up on an application that is starting. Flink itself would wait for ever. */
public final class StartWatch {
  static final ConfigOption<Duration> BLOCKED_TIMEOUT =
      ConfigOptions.key("gale.start.blocked-timeout")
          .durationType()
          .defaultValue(Duration.ofSeconds(30));
  static final ConfigOption<Duration> TIMEOUT =
      ConfigOptions.key("gale.start.timeout").durationType().defaultValue(Duration.ofMinutes(5));

  private final String topology;
  private final InstantSource clock;
  private final Duration blockedTimeout;
  private final Duration timeout;
  private @Nullable Instant firstSeen;
  private @Nullable Instant blockedSince;

  StartWatch(String topology, ReadableConfig options, InstantSource clock) {
    this.topology = topology;
    this.clock = clock;
    blockedTimeout = options.get(BLOCKED_TIMEOUT);
    timeout = options.get(TIMEOUT);
  }

  /** Throws a {@link ClusterException} once there is no point in waiting. */
  public void observe(State state) {
    Instant now = clock.instant();
    if (state.isOver()) {
      throw failure(state);
    }
    if (firstSeen == null) {
      firstSeen = now; // The upload before it takes as long as it takes.
    }
    if (state.phase() != Phase.BLOCKED) {
      blockedSince = null;
    } else if (blockedSince == null) {
      blockedSince = now;
    } else if (now.isAfter(blockedSince.plus(blockedTimeout))) {
      throw tooLate(state, blockedTimeout, BLOCKED_TIMEOUT);
    }
    if (now.isAfter(firstSeen.plus(timeout))) {
      throw tooLate(state, timeout, TIMEOUT);
    }
  }

  /** The workers run and read their state, which has a limit of its own. */
  void observeRestore() {
    firstSeen = null;
    blockedSince = null;
  }

  ClusterException failure(State state) {
    return new ClusterException(topology + " did not start. " + state.detail(), null);
  }

  private ClusterException tooLate(State state, Duration waited, ConfigOption<Duration> limit) {
    return new ClusterException(
        "%s did not start. %s\nGale waited %d s; the Flink option %s sets how long."
            .formatted(topology, state.detail(), waited.toSeconds(), limit.key()),
        null);
  }
}
