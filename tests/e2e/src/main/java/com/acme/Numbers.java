package com.acme;

import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.NimbusClient;

/** Submits the plainest topology, then does what its argument says. */
public final class Numbers {
  private Numbers() {}

  public static void main(String[] args) throws Exception {
    Config conf = new Config();
    conf.put("db.password", "hunter2");
    String then = args.length == 0 ? "return" : args[0];
    switch (then) {
      case "nothing" -> {
        return;
      }
      case "bar" -> {
        StormSubmitter.submitTopologyWithProgressBar("numbers", conf, topologyOf(new Sink()));
        System.out.printf("main %s%n", "goes on");
        return;
      }
      case "mistyped" -> conf.put(Config.TOPOLOGY_DEBUG, "yes");
      case "misspelt" -> conf.put("topology.max.spout.pendng", 5);
      default -> {}
    }
    submit("numbers", conf, new Sink());
    switch (then) {
      case "exit0" -> System.exit(0);
      case "halt3" -> Runtime.getRuntime().halt(3);
      case "throw" -> throw new IllegalStateException("main's own bug");
      case "linger" -> new Thread(Numbers::neverEnd).start();
      case "misspelt" -> kill("numbers");
      default -> {}
    }
  }

  static void submit(String name, Config conf, Sink sink) throws Exception {
    conf.registerSerialization(Parcel.class);
    StormSubmitter.submitTopology(name, conf, topologyOf(sink));
  }

  private static StormTopology topologyOf(Sink sink) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new NumberSpout());
    builder
        .setBolt("sink", sink, 2)
        .allGrouping("numbers")
        .addConfigurations(Map.of("layer.component", "component", "layer.override", "component"));
    return builder.createTopology();
  }

  private static void kill(String name) throws Exception {
    KillOptions options = new KillOptions();
    options.set_wait_secs(0);
    NimbusClient.withConfiguredClient(nimbus -> nimbus.killTopologyWithOpts(name, options));
  }

  private static void neverEnd() {
    while (true) {
      LockSupport.park();
    }
  }
}
