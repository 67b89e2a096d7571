package dev.gale.bench.topology;

import dev.gale.bench.probe.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Relays whose middle bolt does not ack each tuple as it gets it. */
final class Acking {
  private static final int BATCH = 500;

  private Acking() {}

  static StormTopology delayed() {
    return Topologies.relay(new SequenceSpout(true), new Delaying(), NumberSink.counting());
  }

  static StormTopology multiAnchored() {
    return Topologies.relay(
        new SequenceSpout(true), new Summing(), new BasicBoltExecutor(new TotalSink()));
  }

  static StormTopology fromAnotherThread() {
    return Topologies.relay(new SequenceSpout(true), new HandingOff(), NumberSink.counting());
  }

  /** Holds tuples until it has a batch, or a tick comes. */
  private abstract static class Batching extends RelayBolt {
    private final List<Tuple> held = new ArrayList<>();

    abstract void passOn(List<Tuple> batch);

    @Override
    public final void execute(Tuple input) {
      boolean isTick = TupleUtils.isTick(input);
      if (!isTick) {
        held.add(input);
      }
      if (held.size() >= (isTick ? 1 : BATCH)) {
        passOn(held);
        held.forEach(collector::ack);
        held.clear();
      }
    }

    @Override
    public final Map<String, Object> getComponentConfiguration() {
      return Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    }
  }

  private static final class Delaying extends Batching {
    @Override
    void passOn(List<Tuple> batch) {
      batch.forEach(
          input -> collector.emit(input, new Values(input.getValue(0), input.getLong(1))));
    }
  }

  private static final class Summing extends Batching {
    @Override
    void passOn(List<Tuple> batch) {
      Tally tally = new Tally();
      batch.forEach(input -> tally.add(input.getLong(1)));
      collector.emit(batch, new Values(tally.total().count(), tally.total().checksum()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(TotalSink.FIELDS);
    }
  }

  /** Emits and acks on a thread of its own, like a bolt with an asynchronous client. */
  @SuppressWarnings("NullAway.Init") // Set in prepare.
  private static final class HandingOff extends RelayBolt {
    private transient ExecutorService client;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      super.prepare(conf, context, collector);
      client = Executors.newSingleThreadExecutor();
    }

    @Override
    public void execute(Tuple input) {
      client.execute(() -> super.execute(input));
    }

    @Override
    public void cleanup() {
      client.shutdownNow();
    }
  }
}
