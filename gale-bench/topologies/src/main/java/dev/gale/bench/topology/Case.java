package dev.gale.bench.topology;

import java.util.Locale;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;

/** A topology and its settings, the same on every engine. */
public enum Case {
  RELAY_ACKED(true),
  RELAY_UNACKED(false),
  WORD_COUNT_ACKED(true),
  WORD_COUNT_UNACKED(false),
  FIVE_STAGES_ACKED(true),
  FIVE_STAGES_UNACKED(false),
  BLOCKING_BOLTS(true),
  FIXED_RATE(true),
  BURSTS(true);

  private static final int MAX_PENDING = 5_000;

  /** Keeps every blocking bolt busy, yet drains in about a second. */
  private static final int MAX_PENDING_WHEN_BLOCKING = 1_000;

  private final boolean acked;

  Case(boolean acked) {
    this.acked = acked;
  }

  public boolean acked() {
    return acked;
  }

  /** Builds the topology. Only {@link #FIXED_RATE} heeds the rate. */
  public StormTopology topology(int tuplesPerSecond) {
    return switch (this) {
      case RELAY_ACKED, RELAY_UNACKED ->
          Topologies.relay(new SequenceSpout(acked), NumberSink.counting());
      case WORD_COUNT_ACKED, WORD_COUNT_UNACKED -> Topologies.wordCount(acked);
      case FIVE_STAGES_ACKED, FIVE_STAGES_UNACKED -> Topologies.fiveStages(acked);
      case BLOCKING_BOLTS -> Topologies.blockingPipeline(acked);
      case FIXED_RATE ->
          Topologies.relay(new PacedSpout(acked, tuplesPerSecond), NumberSink.timing());
      case BURSTS -> Topologies.relay(new BurstSpout(acked), NumberSink.timing());
    };
  }

  Config config() {
    Config config = new Config();
    if (acked) {
      config.setMaxSpoutPending(this == BLOCKING_BOLTS ? MAX_PENDING_WHEN_BLOCKING : MAX_PENDING);
    } else {
      config.setNumAckers(0);
    }
    return config;
  }

  /** The name on the command line and in the table, such as {@code relay-acked}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
