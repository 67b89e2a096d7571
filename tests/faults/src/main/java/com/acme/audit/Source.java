package com.acme.audit;

import java.util.List;
import java.util.Map;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutMessageId;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Storm's KafkaSpout, which here names each emit and writes down how it ended. */
final class Source extends KafkaSpout<String, String> {
  static final Fields FIELDS = new Fields("emit", "message");

  private final Audited topology;
  private transient Journal journal;
  private int emits;

  /** KafkaSpout replays a message under the same id, which would hide whose outcome it is told. */
  private static final class EmitId extends KafkaSpoutMessageId {
    final KafkaSpoutMessageId original;
    final String emit;
    final int message;

    EmitId(KafkaSpoutMessageId original, String emit, int message) {
      super(original.getTopicPartition(), original.offset());
      this.original = original;
      this.emit = emit;
      this.message = message;
    }
  }

  Source(KafkaSpoutConfig<String, String> kafka, Audited topology) {
    super(kafka);
    this.topology = topology;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    journal = new Journal(topology.journal());
    super.open(
        conf,
        context,
        new SpoutOutputCollector(out) {
          @Override
          public List<Integer> emit(String stream, List<Object> kafkaRecord, Object id) {
            int message = Integer.parseInt((String) kafkaRecord.get(kafkaRecord.size() - 1));
            String emit = journal.life + "/" + emits++;
            return out.emit(
                new Values(emit, message), new EmitId((KafkaSpoutMessageId) id, emit, message));
          }
        });
  }

  @Override
  public void ack(Object id) {
    super.ack(note("ack", (EmitId) id));
  }

  @Override
  public void fail(Object id) {
    super.fail(note("fail", (EmitId) id));
  }

  private KafkaSpoutMessageId note(String outcome, EmitId id) {
    journal.write(outcome, id.emit, id.message, id.partition());
    return id.original;
  }

  @Override
  public void deactivate() {
    journal.write("deactivate");
    super.deactivate();
  }

  @Override
  public void close() {
    journal.close();
    super.close();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(FIELDS);
  }
}
