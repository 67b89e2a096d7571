package dev.gale.datastream;

import static dev.gale.datastream.Jobs.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.storm.Config;
import org.apache.storm.metric.LoggingMetricsConsumer;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoltOperatorTest {
  private static final TypeInformation<Row> NUMBER =
      Types.ROW_NAMED(new String[] {"number"}, Types.LONG);

  @TempDir Path folder;

  /** Fails some tuples once, and holds the rest until it has a batch or gets a tick. */
  private static final class Batcher extends BaseRichBolt {
    private transient OutputCollector collector;
    private transient List<Tuple> held;
    private transient Set<Long> failed;
    private transient String task;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      this.collector = collector;
      held = new ArrayList<>();
      failed = new HashSet<>();
      task =
          context.getThisTaskIndex()
              + " of "
              + context.getComponentTasks(context.getThisComponentId()).size();
    }

    @Override
    public void execute(Tuple tuple) {
      boolean isTick = TupleUtils.isTick(tuple);
      if (!isTick && tuple.getLong(0) % 100 == 0 && failed.add(tuple.getLong(0))) {
        collector.fail(tuple);
      } else if (!isTick) {
        held.add(tuple);
      }
      if (isTick || held.size() == 37) {
        for (Tuple each : held) {
          collector.emit(
              each,
              new Values(
                  each.getLongByField("number"),
                  task,
                  each.getSourceComponent() + "/" + each.getSourceStreamId()));
          collector.ack(each);
        }
        held.clear();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number", "task", "source"));
    }
  }

  /** Neither anchors nor acks. */
  private static final class Careless extends BaseRichBolt {
    private transient OutputCollector collector;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      this.collector = collector;
    }

    @Override
    public void execute(Tuple tuple) {
      collector.emit(new Values(tuple.getValue(0)));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number"));
    }
  }

  /** So many for each checkpoint, however slow the machine. */
  private static DataStream<Row> numbers(StreamExecutionEnvironment flink, long count) {
    var source =
        new DataGeneratorSource<>(
            number -> Row.of(number), count, RateLimiterStrategy.perCheckpoint(1000), NUMBER);
    return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers").uid("numbers");
  }

  private static DataStream<Row> counted(DataStream<Row> numbers, int parallelism) {
    return BoltOperator.of("count", new CountBolt())
        .parallelism(parallelism)
        .output("counts", CountBolt.TYPES)
        .applyTo(numbers.keyBy(row -> CountBolt.keyOf(row.getFieldAs(0)), Types.STRING))
        .get("counts");
  }

  @Test
  void eachRecordTakesEffectOnceDespiteCrashesFailsAndHeldTuples() throws Exception {
    int count = 24_000;
    StreamExecutionEnvironment flink = Jobs.program(Jobs.recovering(folder));
    flink.getConfig().enableObjectReuse();
    DataStream<Row> relayed =
        BoltOperator.of("careless", new Careless())
            .config(Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0))
            .output(DEFAULT, Types.LONG)
            .applyTo(numbers(flink, count))
            .get(DEFAULT);
    DataStream<Row> batched =
        BoltOperator.of("batch", new Batcher())
            .config(Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1))
            .inputFrom("orders", "new")
            .output(DEFAULT, Types.LONG, Types.STRING, Types.STRING)
            .applyTo(relayed, new Fields("number"), row -> List.of(row.getField("number")))
            .get(DEFAULT);
    Witness.View batches = Witness.of("batches", batched, null);
    Witness.View counts = Witness.of("counts", counted(batched, 2), 2L);
    Jobs.awaitEnd(flink.executeAsync());

    assertThat(counts.crashes).hasValue(Witness.CRASHES);
    assertThat(counts.rows.stream().map(row -> row.<Long>getFieldAs("number")).sorted().toList())
        .isEqualTo(LongStream.range(0, count).boxed().toList());
    CountBolt.assertNoCountIsMissingOrRepeated(counts.rows);
    assertThat(counts.hasSeenLastWatermark).isTrue();
    assertThat(
            batches.rows.stream()
                .map(row -> row.getField("task") + " from " + row.getField("source"))
                .distinct())
        .containsExactlyInAnyOrder("0 of 2 from orders/new", "1 of 2 from orders/new");
  }

  @Test
  void stateOutlastsASavepointButNotAChangeOfParallelism() throws Exception {
    StreamExecutionEnvironment first = Jobs.program(Jobs.recovering(folder));
    Witness.View before = Witness.of("counts", counted(numbers(first, 1_000_000), 2), null);
    JobClient job = first.executeAsync();
    Jobs.awaitIn(job, () -> before.isSteady && before.rows.size() > 1000);
    Configuration resuming =
        Jobs.recovering(folder)
            .set(StateRecoveryOptions.SAVEPOINT_PATH, Jobs.stop(job, false, folder));

    StreamExecutionEnvironment second = Jobs.program(resuming);
    Witness.View after = Witness.of("counts", counted(numbers(second, 1_000_000), 2), null);
    job = second.executeAsync();
    Jobs.awaitIn(job, () -> after.isSteady && after.rows.size() > before.rows.size() + 1000);
    Jobs.stop(job, true, folder);
    CountBolt.assertNoCountIsMissingOrRepeated(after.rows);

    StreamExecutionEnvironment wider = Jobs.program(resuming);
    Witness.of("counts", counted(numbers(wider, 1_000_000), 3), null);
    assertThatThrownBy(() -> Jobs.awaitEnd(wider.executeAsync()))
        .hasStackTraceContaining("a stateful bolt with parallelism 2");
  }

  /** Changes its input in place, fails it once, and shows what it got only when it commits. */
  private static final class Spoiler extends BaseStatefulBolt<KeyValueState<String, String>> {
    private final String file;
    private transient KeyValueState<String, String> state;
    private transient OutputCollector collector;

    Spoiler(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, String> restored) {
      state = restored;
    }

    @Override
    public void execute(Tuple input) {
      int[] numbers = (int[]) input.getValue(0);
      String before = state.get("got", "");
      state.put("got", before + numbers[0]++);
      if (before.isEmpty()) {
        collector.fail(input);
      } else {
        collector.ack(input);
      }
    }

    @Override
    public void preCommit(long txid) {
      try {
        Files.writeString(Path.of(file), state.get("got", ""));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Test
  void aReplayIsUnspoiledAndTheLastCommitComesBeforeTheEnd() throws Exception {
    Path committed = folder.resolve("committed");
    StreamExecutionEnvironment flink = Jobs.program(Jobs.options());
    flink.setParallelism(1);
    var type = Types.ROW_NAMED(new String[] {"numbers"}, Types.PRIMITIVE_ARRAY(Types.INT));
    BoltOperator.of("spoiler", new Spoiler(committed.toString()))
        .applyTo(flink.fromData(type, Row.of((Object) new int[] {7})));

    Jobs.awaitEnd(flink.executeAsync());

    assertThat(committed).hasContent("77");
  }

  @Test
  void aValueOfAnotherTypeFailsTheJobByName() {
    StreamExecutionEnvironment flink = Jobs.program(Jobs.options());
    BoltOperator.of("careless", new Careless())
        .output(DEFAULT, Types.INT)
        .applyTo(flink.fromData(NUMBER, Row.of(1L)));
    assertThatThrownBy(() -> Jobs.awaitEnd(flink.executeAsync()))
        .hasStackTraceContaining(
            "'number' of careless/default holds a java.lang.Long, but its type is given as Integer");
  }

  @Test
  void recordsThatAreNeverAckedFailABoundedJob() {
    StreamExecutionEnvironment flink = Jobs.program(Jobs.options());
    BoltOperator.of("careless", new Careless())
        .config(Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 1))
        .applyTo(flink.fromData(NUMBER, Row.of(1L)));
    assertThatThrownBy(() -> Jobs.awaitEnd(flink.executeAsync()))
        .hasStackTraceContaining("acked none of the last 1 records");
  }

  @Test
  void whatOneOperatorCannotRunIsRefused() {
    DataStream<Row> input = Jobs.program(Jobs.options()).fromData(NUMBER, Row.of(1L));
    Config consumer = new Config();
    consumer.registerMetricsConsumer(LoggingMetricsConsumer.class);
    assertThatThrownBy(
            () -> BoltOperator.of("careless", new Careless()).config(consumer).applyTo(input))
        .hasMessageContaining("use EmbeddedTopology");
    assertThatThrownBy(
            () ->
                BoltOperator.of("careless", new Careless())
                    .config(Map.of(Config.TOPOLOGY_MAX_TASK_PARALLELISM, 1))
                    .parallelism(2)
                    .applyTo(input))
        .hasMessageContaining("fixes another number of tasks");
  }
}
