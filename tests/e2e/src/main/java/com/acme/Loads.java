package com.acme;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** Runs heavy topologies one after the other, at {@code args[0]} percent of their full size. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
public final class Loads {
  private static final int LARGE = 8 << 20;

  /** Long enough for a spout that nothing held back to fill the heap. */
  private static final long STALL_MILLIS = 1500;

  /** A system property, which in a local run all workers share with {@code main}. */
  private static final String IS_DONE = "loads.done";

  private record Image(long id, Map<String, long[]> layers) {}

  private Loads() {}

  public static void main(String[] args) throws Exception {
    long percent = Long.parseLong(args[0]);
    long large = 2 * percent;
    run(
        "stalled sink",
        1,
        50_000 * percent,
        n -> "tuple " + n,
        b -> b.setBolt("sink", new Stalling()).shuffleGrouping("spout"));
    run(
        "8 MB objects",
        1,
        large,
        n -> new Image(n, Map.of("red", new long[LARGE / 8])),
        Loads::relayToStalling);
    run(
        "8 MB across workers",
        2,
        large / 2,
        n -> new HashMap<>(Map.of("red", new byte[LARGE])),
        Loads::relayToStalling);
    long roots = 10_000 * percent;
    run(
        "pending roots",
        1,
        roots,
        n -> n,
        b -> b.setBolt("sink", new Hoarding(roots)).shuffleGrouping("spout"));
    run(
        "tasks",
        1,
        2_000 * percent,
        n -> n,
        b -> {
          b.setBolt("relay", new Relay(), percent).shuffleGrouping("spout");
          b.setBolt("sink", new Relay(), 9 * percent).shuffleGrouping("relay");
        });
  }

  private static void relayToStalling(TopologyBuilder builder) {
    builder.setBolt("relay", new Relay()).shuffleGrouping("spout");
    builder.setBolt("sink", new Stalling()).shuffleGrouping("relay");
  }

  private static void run(
      String name,
      int workers,
      long count,
      FiniteSpout.Maker maker,
      Consumer<TopologyBuilder> bolts)
      throws Exception {
    System.clearProperty(IS_DONE);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "spout", new FiniteSpout(count, maker, () -> System.setProperty(IS_DONE, "true")));
    bolts.accept(builder);
    Config conf = new Config();
    conf.setNumWorkers(workers);
    conf.setMaxSpoutPending(1_000_000);
    conf.setMessageTimeoutSecs(600);
    long start = System.nanoTime();
    StormSubmitter.submitTopology(name, conf, builder.createTopology());
    while (!Boolean.getBoolean(IS_DONE)) {
      Thread.sleep(20);
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    System.gc();
    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    System.out.println(
        "%s: %d acked in %d ms, then %d MB of heap".formatted(name, count, millis, heap >> 20));
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    try (NimbusClient nimbus = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
      nimbus.getClient().killTopologyWithOpts(name, now);
    }
  }

  private static class Relay extends BaseRichBolt {
    transient OutputCollector out;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
    }

    @Override
    public void execute(Tuple input) {
      out.emit(input, input.getValues());
      out.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("value"));
    }
  }

  private static final class Stalling extends Relay {
    private boolean hasStalled;

    @Override
    public void execute(Tuple input) {
      if (!hasStalled) {
        hasStalled = true;
        Utils.sleep(STALL_MILLIS);
      }
      out.ack(input);
    }
  }

  /** Acks nothing until it has everything. */
  private static final class Hoarding extends Relay {
    private final long count;
    private final List<Tuple> held = new ArrayList<>();

    Hoarding(long count) {
      this.count = count;
    }

    @Override
    public void execute(Tuple input) {
      held.add(input);
      if (held.size() == count) {
        held.forEach(out::ack);
      }
    }
  }
}
