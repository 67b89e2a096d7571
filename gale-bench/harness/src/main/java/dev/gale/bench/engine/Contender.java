package dev.gale.bench.engine;

import java.util.Map;
import org.apache.storm.Config;

/** An engine under one choice of settings. */
public enum Contender {
  STORM_DEFAULT("default"),
  STORM_TUNED("tuned"),
  GALE("default");

  private final String settingsName;

  Contender(String settingsName) {
    this.settingsName = settingsName;
  }

  public String settingsName() {
    return settingsName;
  }

  /** What differs from the engine's defaults. */
  public Map<String, Object> settings() {
    return switch (this) {
      case STORM_DEFAULT, GALE -> Map.of();
      case STORM_TUNED ->
          Map.of(
              Config.TOPOLOGY_PRODUCER_BATCH_SIZE,
              500,
              Config.TOPOLOGY_TRANSFER_BATCH_SIZE,
              100,
              Config.TOPOLOGY_STATS_SAMPLE_RATE,
              0.0005,
              Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING,
              true);
    };
  }

  /**
   * Whether the last tuples of a stream can stay behind. When a batch only partly fits a full
   * queue, Storm keeps the rest until the sender next emits to that task.
   */
  public boolean strandsTuples() {
    return this == STORM_TUNED;
  }

  @Override
  public String toString() {
    return this == GALE ? "gale" : "storm-" + settingsName;
  }
}
