package com.acme;

import java.util.ArrayList;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** The bolts of an application under test. */
final class Parts {
  private Parts() {}

  static final class Exclaim extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getString(0) + "!"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  /** Keeps the collector for its subclass. */
  abstract static class Base extends BaseRichBolt {
    transient OutputCollector collector;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector given) {
      collector = given;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  /** Acks first, and emits afterwards with no anchor. */
  static final class Careless extends Base {
    @Override
    public void execute(Tuple input) {
      collector.ack(input);
      collector.emit(new Values(input.getValue(0)));
    }
  }

  /** Holds its inputs until it has two, and joins them. Fails "bad". */
  static final class Pair extends Base {
    private final ArrayList<Tuple> held = new ArrayList<>();

    @Override
    public void execute(Tuple input) {
      if (input.getString(0).equals("bad")) {
        collector.fail(input);
        return;
      }
      held.add(input);
      if (held.size() == 2) {
        collector.emit(held, new Values(held.get(0).getString(0) + held.get(1).getString(0)));
        held.forEach(collector::ack);
        held.clear();
      }
    }
  }
}
