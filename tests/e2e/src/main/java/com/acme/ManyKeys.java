package com.acme;

import java.util.LongSummaryStatistics;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** Stores so many keys in a stateful bolt, or with 0 only says what the bolt has restored. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
public final class ManyKeys {
  private ManyKeys() {}

  public static void main(String[] args) throws TException {
    TopologyBuilder builder = new TopologyBuilder();
    long count = Long.parseLong(args[0]);
    builder.setSpout(
        "keys",
        new FiniteSpout(count, n -> n, () -> System.out.println("All " + count + " are acked.")));
    builder.setBolt("store", new Store()).shuffleGrouping("keys");
    Config conf = new Config();
    conf.setMaxSpoutPending(1000);
    StormSubmitter.submitTopology("many keys", conf, builder.createTopology());
  }

  private static final class Store extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private transient KeyValueState<String, Long> state;
    private transient OutputCollector out;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      this.state = state;
      LongSummaryStatistics values = new LongSummaryStatistics();
      state.forEach(entry -> values.accept(entry.getValue()));
      System.out.println(
          "Restored " + values.getCount() + " keys that add up to " + values.getSum() + ".");
    }

    @Override
    public void execute(Tuple input) {
      String key = "customer-" + input.getLong(0);
      state.put(key, state.get(key, 0L) + input.getLong(0));
      out.ack(input);
    }
  }
}
