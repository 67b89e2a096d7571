package dev.gale.conformance.drpc;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.ScriptedBolt;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.coordination.BatchOutputCollector;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.LinearDRPCTopologyBuilder;
import org.apache.storm.drpc.ReturnResults;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseBatchBolt;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.FilterNull;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;
import org.junit.jupiter.api.Test;

/** No topology here names a server: each finds the engine's. */
class DrpcTest extends ConformanceTest {

  private String call(String function, String argument) throws TException {
    try (DRPCClient client = DRPCClient.getConfiguredClient(engine().drpcSettings())) {
      return client.execute(function, argument);
    }
  }

  @Test
  void returnResultsAnswersTheCallerAndAFailedTupleFailsTheCall() throws Exception {
    builder.setSpout("requests", new DRPCSpout("exclaim"), 2);
    ScriptedBolt exclaim =
        new ScriptedBolt(
            (task, input) -> {
              if (input.getString(0).equals("bad")) {
                task.out().fail(input);
              } else {
                task.out()
                    .emit("out", input, new Values(input.getString(0) + "!", input.getValue(1)));
                task.out().ack(input);
              }
            });
    builder
        .setBolt("exclaim", exclaim.stream("out", "result", "return-info"), 2)
        .shuffleGrouping("requests");
    builder.setBolt("return", new ReturnResults(), 2).shuffleGrouping("exclaim", "out");
    submit();

    assertThat(call("exclaim", "grüß dich")).isEqualTo("grüß dich!");
    assertThatThrownBy(() -> call("exclaim", "bad"))
        .isInstanceOfSatisfying(
            DRPCExecutionException.class,
            failure -> {
              assertThat(failure.get_type()).isEqualTo(DRPCExceptionType.FAILED_REQUEST);
              assertThat(failure.get_msg()).isEqualTo("Request failed");
            });
    assertThat(call("exclaim", "")).isEqualTo("!");
  }

  @Test
  void spoutThatSleepsLongBetweenCallsGetsItsRequests() throws Exception {
    conf.put(Config.TOPOLOGY_SPOUT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 200);
    builder.setSpout("requests", new DRPCSpout("drowsy"));
    builder.setBolt("return", new ReturnResults()).shuffleGrouping("requests");
    submit();

    for (String text : List.of("a", "b", "c")) {
      assertThat(call("drowsy", text)).isEqualTo(text);
    }
  }

  private static final class Range extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      for (int n = Integer.parseInt(input.getString(1)); n > 0; n--) {
        collector.emit(new Values(input.getValue(0), n));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "n"));
    }
  }

  private static final class Total extends BaseBatchBolt<Object> {
    private transient BatchOutputCollector out;
    private transient Object request;
    private int total;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, BatchOutputCollector out, Object id) {
      this.out = out;
      request = id;
    }

    @Override
    public void execute(Tuple input) {
      total += input.getInteger(1);
    }

    @Override
    public void finishBatch() {
      out.emit(new Values(request, total));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "total"));
    }
  }

  @Test
  void linearBuilderFinishesEachRequestsBatchAcrossTasks() throws Exception {
    LinearDRPCTopologyBuilder linear = new LinearDRPCTopologyBuilder("triangle");
    linear.addBolt(new Range(), 2);
    linear.addBolt(new Total(), 3).fieldsGrouping(new Fields("n"));
    linear.addBolt(new Total(), 2).fieldsGrouping(new Fields("id"));
    submit(freshName(), linear.createRemoteTopology(), null);

    assertThat(call("triangle", "1000")).isEqualTo("500500");
    assertThat(call("triangle", "1")).isEqualTo("1");
    assertThat(call("triangle", "0")).isEqualTo("0");
  }

  @Test
  void tridentStreamQueriesPartitionedState() throws Exception {
    List<Object> first = new Values("a b a");
    List<Object> second = new Values("c a b");
    Fields word = new Fields("word");
    Fields count = new Fields("count");
    TridentTopology trident = new TridentTopology();
    @SuppressWarnings("unchecked") // Its constructor takes an array of lists.
    FixedBatchSpout lines = new FixedBatchSpout(new Fields("line"), 1, first, second);
    TridentState counts =
        trident
            .newStream(freshName(), lines)
            .each(new Fields("line"), new Split(), word)
            .groupBy(word)
            .persistentAggregate(new MemoryMapState.Factory(), new Count(), count)
            .parallelismHint(3);
    trident
        .newDRPCStream("words")
        .each(new Fields("args"), new Split(), word)
        .groupBy(word)
        .stateQuery(counts, word, new MapGet(), count)
        .each(count, new FilterNull())
        .aggregate(count, new Sum(), new Fields("sum"));
    submit(freshName(), trident.build(), null);

    eventually(() -> assertThat(call("words", "a b c z")).isEqualTo("[[6]]"));
    assertThat(call("words", "b")).isEqualTo("[[2]]");
  }
}
