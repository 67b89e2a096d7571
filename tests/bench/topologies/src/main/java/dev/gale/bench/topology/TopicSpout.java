package dev.gale.bench.topology;

import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.Tally;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.Func;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutMessageId;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Storm's stock spout at least once. It commits each second, so that a window holds commits. */
class TopicSpout extends KafkaSpout<String, String> {
  private final Topic topic;
  private transient SourceAccount account;

  TopicSpout(
      Topic topic,
      String broker,
      Func<ConsumerRecord<String, String>, List<Object>> values,
      Fields fields) {
    super(
        KafkaSpoutConfig.builder(broker, topic.name())
            .setProp(ConsumerConfig.GROUP_ID_CONFIG, UUID.randomUUID().toString())
            .setOffsetCommitPeriodMs(1000)
            .setRecordTranslator(values, fields)
            .build());
    this.topic = topic;
  }

  /** The relay, fed from a topic of numbers. */
  static StormTopology relay(Topic topic, String broker, int readers) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "source",
        new TopicSpout(
            topic,
            broker,
            record -> new Values(record.topic(), Long.valueOf(record.value())),
            NumberSpout.FIELDS),
        readers);
    builder.setBolt("relay", new RelayBolt(), 1).shuffleGrouping("source");
    builder.setBolt("sink", NumberSink.counting(), 1).shuffleGrouping("relay");
    return builder.createTopology();
  }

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

  private void emitted(Object id) {
    if (topic.endsWith(numberOf(id))) {
      throw new IllegalStateException(topic + " has run dry. Shorten the warm-up or the window.");
    }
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

  private long numberOf(Object messageId) {
    KafkaSpoutMessageId id = (KafkaSpoutMessageId) messageId;
    return topic.numberAt(id.partition(), id.offset());
  }
}
