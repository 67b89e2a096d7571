package com.acme;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;

/** Takes {@code stateful} or {@code plain}, and the topology's name. */
public final class Words {
  private Words() {}

  public static void main(String[] args) throws TException {
    Desk desk = new Desk(args[1]);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("inbox", new InboxSpout(desk));
    if (args[0].equals("stateful")) {
      builder.setBolt("count", new CountBolt(desk), 2).fieldsGrouping("inbox", new Fields("word"));
      builder
          .setBolt(
              "window", new WindowBolt(desk).withWindow(Count.of(4), Count.of(1)).withPersistence())
          .globalGrouping("inbox");
    }
    StormSubmitter.submitTopology(args[1], new Config(), builder.createTopology());
  }
}
