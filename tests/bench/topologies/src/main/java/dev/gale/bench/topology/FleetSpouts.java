package dev.gale.bench.topology;

import dev.gale.bench.probe.CompleteLatencies;
import java.util.Map;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

/** The two kinds of spout in a {@link Fleet}. Both time their tuples. */
final class FleetSpouts {
  private FleetSpouts() {}

  /** Returns at once while no tuple is due, so the engine decides how often it is asked. */
  static final class Polling extends PacedSpout {
    private transient CompleteLatencies latencies;

    Polling(int tuplesPerSecond) {
      super(true, tuplesPerSecond);
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      latencies = new CompleteLatencies(context);
      super.open(conf, context, WatchingCollector.around(collector, latencies::emitted));
    }

    @Override
    public void ack(Object id) {
      latencies.acked(id);
      super.ack(id);
    }
  }

  /** Reads a topic of the {@link FleetFeeder} from its end, so that it starts with no backlog. */
  static final class OnKafka extends CountedKafkaSpout {
    private transient CompleteLatencies latencies;

    OnKafka(String broker, String topic) {
      super(
          KafkaSpoutConfig.builder(broker, topic)
              .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.LATEST)
              .setRecordTranslator(CountedKafkaSpout::keyAndNumber, NumberSpout.FIELDS));
    }

    @Override
    long numberAt(int partition, long offset) {
      return offset;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      latencies = new CompleteLatencies(context);
      super.open(conf, context, collector);
    }

    @Override
    void emitted(Object id) {
      latencies.emitted(id);
      super.emitted(id);
    }

    @Override
    public void ack(Object id) {
      latencies.acked(id);
      super.ack(id);
    }
  }
}
