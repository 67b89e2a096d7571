package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import java.util.UUID;
import org.HdrHistogram.Histogram;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutConfig;
import org.apache.storm.kafka.spout.trident.KafkaTridentSpoutOpaque;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.tuple.TridentTuple;

/** Storm's opaque Kafka spout, whose numbers are shuffled to two counting tasks. */
final class TridentFromKafka {
  private static final int SINKS = 2;
  static final int PROBED_TASKS = 1 + SINKS;

  /** A batch is one poll of each partition. */
  private static final int RECORDS_PER_POLL = 10_000;

  private TridentFromKafka() {}

  static StormTopology topology(String broker) {
    var config =
        new KafkaTridentSpoutConfig.Builder<String, String>(broker, Topic.ONE_PARTITION.name())
            .setProp("max.poll.records", RECORDS_PER_POLL)
            .setProp("key.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
            .setProp(
                "value.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
            .setRecordTranslator(CountedKafkaSpout::keyAndNumber, NumberSpout.FIELDS)
            .build();
    TridentTopology trident = new TridentTopology();
    trident
        .newStream(UUID.randomUUID().toString(), new KafkaTridentSpoutOpaque<>(config))
        .each(NumberSpout.FIELDS, new InSequence())
        .shuffle()
        .each(NumberSpout.FIELDS, new Counted())
        .parallelismHint(SINKS);
    return trident.build();
  }

  /**
   * Stands for the source: a number that is out of turn counts as failed. The spout itself cannot
   * be stopped, so from then on this drops what it reads.
   */
  @SuppressWarnings("NullAway.Init") // Set in prepare.
  private static final class InSequence extends BaseFilter {
    private transient SourceAccount account;
    private transient long next;

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      account = new SourceAccount(conf, 0);
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      long number = tuple.getLong(1);
      if (number != next) {
        account.failed.add(number);
      }
      next = number + 1;
      if (!account.mayEmit()) {
        return false;
      }
      account.emitted.add(number);
      account.acked.add(number);
      return true;
    }
  }

  @SuppressWarnings("NullAway.Init") // Set in prepare.
  private static final class Counted extends BaseFilter {
    private transient Tally received;

    @Override
    public void prepare(Map<String, Object> conf, TridentOperationContext context) {
      received = new Tally();
      Probe.attach(
          conf,
          "partition-" + context.getPartitionIndex(),
          () -> new TaskReport.Numbers(received.total(), new Histogram(1)));
    }

    @Override
    public boolean isKeep(TridentTuple tuple) {
      received.add(tuple.getLong(1));
      return false;
    }
  }
}
