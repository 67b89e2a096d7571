package com.acme;

import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.ReportedFailedException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Something to look at: "storefront" has a slow bolt, and one that fails and gives away a password,
 * whose name is the argument. "hundred" acks 100 tuples and then rests, and so does "ledger", which
 * has state.
 */
public final class Storefront {
  private static final Fields ORDER = new Fields("order");

  private Storefront() {}

  public static void main(String[] args) throws Exception {
    TopologyBuilder shop = new TopologyBuilder();
    shop.setSpout("orders", new Orders());
    shop.setBolt("parse", new Step(0), 2).shuffleGrouping("orders");
    shop.setBolt("look-up", new Step(2), 2).setNumTasks(6).shuffleGrouping("parse");
    shop.setBolt(args[0], new Check()).shuffleGrouping("parse");
    shop.setBolt("totals", new Step(0), 2)
        .fieldsGrouping("look-up", ORDER)
        .fieldsGrouping(args[0], ORDER)
        .addConfiguration("ledger.api.key", "k3y-of-the-ledger");
    Config conf = new Config();
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 256);
    conf.put("db.password", "hunter2-db");
    StormSubmitter.submitTopology("storefront", conf, shop.createTopology());

    Hundred.main(args);
    Ledger.main(args);
  }

  /** Submits "hundred" alone. */
  public static final class Hundred {
    private Hundred() {}

    public static void main(String[] args) throws Exception {
      TopologyBuilder hundred = new TopologyBuilder();
      hundred.setSpout("numbers", new NumberSpout());
      hundred.setBolt("sink", new Sink()).setNumTasks(2).shuffleGrouping("numbers");
      StormSubmitter.submitTopology("hundred", new Config(), hundred.createTopology());
    }
  }

  /** Submits "ledger" alone. */
  public static final class Ledger {
    private Ledger() {}

    public static void main(String[] args) throws Exception {
      TopologyBuilder ledger = new TopologyBuilder();
      ledger.setSpout("numbers", new NumberSpout());
      ledger.setBolt("books", new Books()).shuffleGrouping("numbers");
      StormSubmitter.submitTopology("ledger", new Config(), ledger.createTopology());
    }
  }

  private static final class Books extends BaseStatefulBolt<KeyValueState<Integer, Boolean>> {
    private transient OutputCollector collector;
    private transient @Nullable KeyValueState<Integer, Boolean> seen;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<Integer, Boolean> state) {
      seen = state;
    }

    @Override
    public void execute(Tuple input) {
      Objects.requireNonNull(seen).put(input.getInteger(0), true);
      collector.ack(input);
    }
  }

  private static final class Orders extends BaseRichSpout {
    private transient SpoutOutputCollector collector;
    private long next;

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
    }

    @Override
    public void nextTuple() {
      collector.emit(new Values(next), next);
      next++;
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(ORDER);
    }
  }

  private static class Step extends BaseBasicBolt {
    private final int millis;

    Step(int millis) {
      this.millis = millis;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (millis > 0) {
        Utils.sleep(millis);
      }
      collector.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(ORDER);
    }
  }

  private static final class Check extends Step {
    private String complaint = "";

    Check() {
      super(0);
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      complaint = context.getThisComponentId() + " was refused with " + conf.get("db.password");
      LoggerFactory.getLogger(Storefront.class).info(complaint);
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      if (input.getLong(0) % 2000 == 0) {
        throw new ReportedFailedException(complaint);
      }
      super.execute(input, collector);
    }
  }
}
