package dev.gale.datastream;

import static dev.gale.datastream.Jobs.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedTopologyTest {
  private static final AtomicLong NEXT = new AtomicLong();
  private static final AtomicLong ACKS = new AtomicLong();
  private static final Queue<Object> ACKED_BEFORE_SAVED = new ConcurrentLinkedQueue<>();
  private static volatile Witness.View counts;

  @TempDir Path folder;

  /** Never ends, so that every cut goes through a flow. */
  private static final class Numbers extends BaseRichSpout {
    private final boolean isTracked;
    private transient SpoutOutputCollector collector;

    Numbers(boolean isTracked) {
      this.isTracked = isTracked;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
    }

    @Override
    public void nextTuple() {
      for (int i = 0; i < (isTracked ? 4 : 1); i++) {
        long number = NEXT.incrementAndGet();
        collector.emit(new Values(number, CountBolt.keyOf(number)), isTracked ? number : null);
      }
      LockSupport.parkNanos(1_000_000);
    }

    @Override
    public void ack(Object number) {
      ACKS.incrementAndGet();
      if (!counts.savedFirstFields.contains(number)) {
        ACKED_BEFORE_SAVED.add(number);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number", "key"));
    }
  }

  private static final class Clock extends BaseBasicBolt {
    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
      if (TupleUtils.isTick(tuple)) {
        collector.emit("ticks", new Values("tick"));
      }
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declareStream("ticks", new Fields("sound"));
      declarer.declareStream("aimed", true, new Fields("sound"));
    }
  }

  private static EmbeddedTopology counting(int tasks, int workers) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Numbers(true));
    builder.setBolt("count", new CountBolt(), tasks).fieldsGrouping("numbers", new Fields("key"));
    builder.setBolt("clock", new Clock()).shuffleGrouping("numbers");
    return EmbeddedTopology.of("counting", builder.createTopology())
        .config(Map.of(Config.TOPOLOGY_WORKERS, workers))
        .output("count", "counts", CountBolt.TYPES)
        .output("clock", "ticks", Types.STRING);
  }

  @Test
  void stateRowsAndAcksFollowTheJobsCheckpointsAndSavepoints() throws Exception {
    StreamExecutionEnvironment first = Jobs.program(Jobs.recovering(folder));
    StormStreams streams = counting(3, 2).addTo(first);
    counts = Witness.of("counts", streams.get("count", "counts"), 1L);
    Witness.View ticks = Witness.of("ticks", streams.get("ticks"), null);
    DataStream<Row> plain =
        SpoutSource.of("plain", new Numbers(false), 1)
            .output(DEFAULT, Types.LONG, Types.STRING)
            .addTo(first)
            .get(DEFAULT);
    Witness.View others = Witness.of("others", plain, null);
    JobClient job = first.executeAsync();
    Jobs.awaitIn(job, () -> counts.isSteady);
    long acks = ACKS.get();
    Jobs.awaitIn(
        job, () -> ACKS.get() > acks + 100 && !ticks.rows.isEmpty() && !others.rows.isEmpty());
    String savepoint = Jobs.stop(job, false, folder);

    assertThat(plain.getType())
        .isEqualTo(Types.ROW_NAMED(new String[] {"number", "key"}, Types.LONG, Types.STRING));
    assertThat(ticks.rows.element().getField("sound")).isEqualTo("tick");
    CountBolt.assertNoCountIsMissingOrRepeated(counts.rows);
    int before = counts.rows.size();

    StreamExecutionEnvironment second = resuming(savepoint);
    counts = Witness.of("counts", counting(3, 1).addTo(second).get("counts"), null);
    job = second.executeAsync();
    Jobs.awaitIn(job, () -> counts.isSteady && counts.rows.size() > before + 500);
    Jobs.stop(job, true, folder);
    assertThat(counts.hasSeenLastWatermark).isTrue();
    CountBolt.assertNoCountIsMissingOrRepeated(counts.rows);
    assertThat(ACKED_BEFORE_SAVED).isEmpty();

    StreamExecutionEnvironment third = resuming(savepoint);
    counting(4, 1).addTo(third);
    assertThatThrownBy(() -> Jobs.awaitEnd(third.executeAsync()))
        .hasStackTraceContaining("The state of 'count' would be misrouted");
  }

  private StreamExecutionEnvironment resuming(String savepoint) {
    return Jobs.program(
        Jobs.recovering(folder)
            .set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint)
            .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true));
  }

  @Test
  void onlyWhatIsNeededAndNotSetIsSetOnTheJob() {
    StreamExecutionEnvironment bare = Jobs.program(Jobs.options());
    counting(1, 1).addTo(bare);
    assertThat(bare.getCheckpointInterval()).isEqualTo(1000);
    assertThat(bare.getConfiguration().get(StateBackendOptions.STATE_BACKEND)).isEqualTo("rocksdb");
    assertThat(bare.getParallelism()).isEqualTo(2);

    StreamExecutionEnvironment own = Jobs.program(Jobs.recovering(folder));
    Map<String, String> before = own.getConfiguration().toMap();
    SpoutSource.of("plain", new Numbers(false), 1).addTo(own);
    assertThat(own.getConfiguration().toMap()).isEqualTo(before);
  }

  @Test
  void mistakesAreRefusedBeforeTheJobStarts() {
    assertThatThrownBy(() -> counting(1, 1).output("cuont", "counts"))
        .hasMessageContaining("no component 'cuont'");
    assertThatThrownBy(() -> counting(1, 1).output("clock", "tocks"))
        .hasMessageContaining("declares no stream 'tocks'");
    assertThatThrownBy(() -> counting(1, 1).output("clock", "aimed", Types.STRING))
        .hasMessageContaining("direct stream");
    assertThatThrownBy(() -> counting(1, 1).output("numbers", DEFAULT, Types.LONG))
        .hasMessageContaining("[number, key]. Give one type for each");
    assertThatThrownBy(() -> counting(1, 1).addTo(Jobs.program(Jobs.options())).get(DEFAULT))
        .hasMessageContaining("Declare it with output()");
    assertRefused(
        counting(1, 1).output("clock", "ticks", Types.STRING),
        Jobs.options(),
        "name a stream twice");
    assertRefused(
        counting(1, 1).config(Map.of(Config.TOPOLOGY_WORKERS, "two")),
        Jobs.options(),
        Config.TOPOLOGY_WORKERS);
    assertRefused(
        counting(1, 1).config(Map.of("started", new Object())),
        Jobs.options(),
        "cannot be written as JSON");
    assertRefused(
        counting(1, 1),
        Jobs.options().set(StateBackendOptions.STATE_BACKEND, "hashmap"),
        "need RocksDB");
    assertRefused(
        counting(1, 1),
        Jobs.options().set(CheckpointingOptions.ENABLE_UNALIGNED, true),
        "Unaligned checkpoints");
  }

  private static void assertRefused(
      EmbeddedTopology topology, Configuration options, String reason) {
    assertThatThrownBy(() -> topology.addTo(Jobs.program(options)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }
}
