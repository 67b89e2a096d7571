package com.acme.stock;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Sum;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/**
 * Submits with whichever storm-client it runs on. The arguments are a topology's name, its kind and
 * a folder, where each last bolt writes its sum of the numbers from 1 to 10.
 */
public final class Submitter {
  private Submitter() {}

  public static void main(String[] args) throws Exception {
    Config conf = new Config();
    conf.put(Results.FOLDER, args[2]);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 100);
    StormSubmitter.submitTopology(args[0], conf, args[1].equals("trident") ? trident() : bolts());
  }

  private static StormTopology bolts() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new TenNumbers());
    builder.setBolt("basic", new Sums.Basic()).partialKeyGrouping("numbers", new Fields("n"));
    builder
        .setBolt("windowed", new Sums.Windowed().withTumblingWindow(Count.of(10)))
        .globalGrouping("numbers");
    builder.setBolt("stateful", new Sums.Stateful()).globalGrouping("numbers");
    return builder.createTopology();
  }

  private static StormTopology trident() {
    Values[] numbers = new Values[10];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = new Values("all", i + 1);
    }
    TridentTopology trident = new TridentTopology();
    trident
        .newStream("numbers", new FixedBatchSpout(new Fields("key", "n"), 4, numbers))
        .groupBy(new Fields("key"))
        .persistentAggregate(
            new MemoryMapState.Factory(), new Fields("n"), new Sum(), new Fields("sum"))
        .newValuesStream()
        .each(new Fields("sum"), new Sums.Reported());
    return trident.build();
  }
}
