package com.acme.stock;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.windowing.TupleWindow;

/** One sum for each kind of bolt that Storm wraps in serialized classes of its own. */
final class Sums {
  private Sums() {}

  static final class Basic extends BaseBasicBolt {
    private transient Results results;
    private int sum;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      results = Results.of(conf);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      sum += input.getInteger(0);
      results.write("basic", sum);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  static final class Windowed extends BaseWindowedBolt {
    private transient Results results;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      results = Results.of(conf);
    }

    @Override
    public void execute(TupleWindow window) {
      results.write("windowed", window.get().stream().mapToInt(t -> t.getInteger(0)).sum());
    }
  }

  static final class Stateful extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private transient Results results;
    private transient OutputCollector collector;
    private transient KeyValueState<String, Integer> state;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      results = Results.of(conf);
      this.collector = collector;
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put("sum", state.get("sum", 0) + input.getInteger(0));
      collector.ack(input);
    }

    @Override
    public void preCommit(long transaction) {
      results.write("stateful", state.get("sum", 0));
    }
  }

  static final class Reported extends BaseFilter {
    private transient Results results;

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      results = Results.of(conf);
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      results.write("trident", tuple.get(0));
      return true;
    }
  }
}
