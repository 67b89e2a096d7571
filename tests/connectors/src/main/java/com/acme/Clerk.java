package com.acme;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Passes orders on, but fails every seventh once, and never answers for the first unfinished. */
public final class Clerk extends BaseRichBolt {
  /** How many orders it sits on, while those behind them go through. */
  public static final int HELD = 10;

  private final Shop shop;
  private final Set<Integer> failed = new HashSet<>();
  private transient OutputCollector collector;

  Clerk(Shop shop) {
    this.shop = shop;
  }

  /** The set of the processes that clerks ran in. */
  public static String processesKey(Shop shop) {
    return "processes of " + shop.run();
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    collector = out;
    shop.note(processesKey(shop), ProcessHandle.current().pid());
  }

  @Override
  public void execute(Tuple order) {
    int id = order.getIntegerByField("id");
    if (id >= shop.firstUnfinished() && id < shop.firstUnfinished() + HELD) {
      return;
    }
    if (id % 7 == 0 && failed.add(id)) {
      collector.fail(order);
      return;
    }
    collector.emit(order, new Values(shop.run(), id, order.getStringByField("item")));
    collector.ack(order);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("run", "id", "item"));
  }
}
