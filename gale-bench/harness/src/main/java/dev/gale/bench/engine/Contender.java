package dev.gale.bench.engine;

import dev.gale.bench.topology.Case;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;

/** An engine under one choice of settings. */
public enum Contender {
  STORM_DEFAULT("default"),
  STORM_TUNED("tuned"),
  GALE("default"),
  NATIVE_FLINK("default");

  /** Storm flushes no thread but the executor's, and can keep a checkpoint behind a full queue. */
  private static final Set<Case> STALLED_BY_BATCHES =
      Set.of(Case.PYTHON_BOLT, Case.ACKS_FROM_A_THREAD, Case.STATEFUL_WORD_COUNT, Case.DRPC);

  private final String settingsName;

  Contender(String settingsName) {
    this.settingsName = settingsName;
  }

  public String settingsName() {
    return settingsName;
  }

  /** What differs from the engine's defaults. */
  public Map<String, Object> settings(Case benchmarkCase, int workers) {
    Map<String, Object> settings = new HashMap<>();
    if (this == STORM_TUNED) {
      settings.put(Config.TOPOLOGY_STATS_SAMPLE_RATE, 0.0005);
      settings.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
      if (!STALLED_BY_BATCHES.contains(benchmarkCase)) {
        // Storm never flushes what the threads that receive from other workers have gathered.
        settings.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, workers == 1 ? 500 : 1);

        settings.put(Config.TOPOLOGY_TRANSFER_BATCH_SIZE, 100);
      }
      // Storm counts a tuple as pending until its state is committed.
      if (benchmarkCase == Case.STATEFUL_WORD_COUNT) {
        settings.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, 300_000);
      }
    }
    return settings;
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
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
