package com.acme;

import java.util.Map;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.StormSubmitter;
import org.apache.storm.drpc.LinearDRPCTopologyBuilder;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;

/** A DRPC function, run as its argument says. It is compiled against the real storm-server. */
public final class Exclaim {
  private Exclaim() {}

  public static void main(String[] args) throws Exception {
    LinearDRPCTopologyBuilder builder = new LinearDRPCTopologyBuilder("exclaim");
    builder.addBolt(new Bolt());
    switch (args[0]) {
      case "submit" -> submitAndCall(builder.createRemoteTopology());
      case "misdirect" -> submitAndCall(builder.createLocalTopology(new LocalDRPC()));
      case "everything" -> {
        callLocally(builder);
        submitAndCall(builder.createRemoteTopology());
        callLocally(builder);
      }
      case "linger" -> {
        callLocally(builder);
        TopologyBuilder numbers = new TopologyBuilder();
        numbers.setSpout("numbers", new NumberSpout());
        numbers.setBolt("sink", new Sink()).shuffleGrouping("numbers");
        new LocalCluster().submitTopology("numbers", Map.of(), numbers.createTopology());
      }
      default -> new LocalCluster().addSupervisor();
    }
  }

  private static void submitAndCall(StormTopology topology) throws Exception {
    StormSubmitter.submitTopology("exclaim", Map.of(), topology);
    try (DRPCClient client = DRPCClient.getConfiguredClient(Map.of())) {
      System.out.println(client.execute("exclaim", "submitted"));
    }
  }

  private static void callLocally(LinearDRPCTopologyBuilder builder) throws Exception {
    try (LocalDRPC drpc = new LocalDRPC();
        LocalCluster cluster = new LocalCluster.Builder().withSupervisors(1).build();
        LocalCluster.LocalTopology unused =
            cluster.submitTopology("exclaim", Map.of(), builder.createLocalTopology(drpc))) {
      System.out.println(drpc.execute("exclaim", "local"));
    }
  }

  private static final class Bolt extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getValue(0), input.getString(1) + "!"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "result"));
    }
  }
}
