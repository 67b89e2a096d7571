package dev.gale.bench.topology;

import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.Tally;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutMessageId;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;

/** Storm's stock spout at least once. It keeps count as a {@link SourceSpout} does. */
abstract class CountedKafkaSpout extends KafkaSpout<String, String> {
  private transient SourceAccount account;

  CountedKafkaSpout(KafkaSpoutConfig.Builder<String, String> config) {
    super(config.setProp(ConsumerConfig.GROUP_ID_CONFIG, UUID.randomUUID().toString()).build());
  }

  /** The {@link NumberSpout#FIELDS} of a record that holds a number. */
  static Values keyAndNumber(ConsumerRecord<String, String> record) {
    return new Values(record.topic(), Long.valueOf(record.value()));
  }

  /** The number of the record at this place. */
  abstract long numberAt(int partition, long offset);

  /** Adds what the sinks are to add for this record. */
  void expect(Tally tally, long number) {
    tally.add(number);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    account = new SourceAccount(conf, context.getThisTaskId());
    super.open(conf, context, WatchingCollector.around(collector, this::emitted));
  }

  void emitted(Object id) {
    expect(account.emitted, numberOf(id));
  }

  @Override
  public void nextTuple() {
    if (account.mayEmit()) {
      super.nextTuple();
    }
  }

  @Override
  public void ack(Object id) {
    expect(account.acked, numberOf(id));
    super.ack(id);
  }

  @Override
  public void fail(Object id) {
    account.failed.add(numberOf(id));
    super.fail(id);
  }

  final long numberOf(Object messageId) {
    KafkaSpoutMessageId id = (KafkaSpoutMessageId) messageId;
    return numberAt(id.partition(), id.offset());
  }
}
