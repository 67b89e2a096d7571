package dev.gale.datastream.bolt;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.runtime.checkpoint.BorderComponent;
import dev.gale.runtime.checkpoint.SourcePosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Emits the records of an {@link InputQueue}, and again when they fail. */
@SuppressWarnings("NullAway.Init") // The runtime attaches and opens it first.
final class InputSpout extends BaseRichSpout implements BorderComponent, SourcePosition {
  private static final Logger LOG = LoggerFactory.getLogger(InputSpout.class);

  private final String stream;
  private final Fields fields;
  private transient InputQueue<?> inputQueue;
  private transient SpoutOutputCollector collector;
  private transient String bolt;
  private transient long failures;

  InputSpout(String stream, Fields fields) {
    this.stream = stream;
    this.fields = fields;
  }

  @Override
  public void attachTo(WorkerHost host) {
    inputQueue = host.border(InputQueue.class);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    bolt = String.valueOf(conf.get(Config.TOPOLOGY_NAME));
  }

  @Override
  public void nextTuple() {
    InputQueue.Message<?> message = inputQueue.next();
    if (message != null) {
      collector.emit(stream, new ArrayList<>(message.values().get()), message);
    }
  }

  @Override
  public void ack(Object message) {
    inputQueue.acked();
  }

  @Override
  public void fail(Object message) {
    if (Long.bitCount(++failures) == 1) {
      LOG.warn("'{}' has failed {} records so far, and gets each again", bolt, failures);
    }
  }

  @Override
  public boolean isRestored(Object message) {
    return false;
  }

  @Override
  public void emitted(Object message) {
    inputQueue.emitted();
  }

  @Override
  public void failed(Object message) {
    inputQueue.failed(message);
  }

  @Override
  public void marked() {}

  @Override
  public Map<String, String> notes(List<Object> open) {
    inputQueue.cut(open);
    return Map.of();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream(stream, fields);
  }
}
