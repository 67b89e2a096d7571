package dev.gale.examples.orders;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Adds up made-up orders by product, in a stateful bolt. */
public final class Totals {
  private Totals() {}

  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology("totals", new Config(), of(new OrderSpout()).createTopology());
  }

  /** Its last bolt is "total". */
  static TopologyBuilder of(IRichSpout orders) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", orders);
    builder.setBolt("parse", new ParseBolt()).shuffleGrouping("orders");
    builder.setBolt("total", new TotalBolt(), 2).fieldsGrouping("parse", new Fields("product"));
    return builder;
  }
}
