package dev.gale.compare.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.jspecify.annotations.Nullable;

/**
 * Notes what a spout emits. That spout never hears of an ack, so its source keeps every message.
 */
final class RecordingSpout extends BaseRichSpout implements ISpoutOutputCollector {
  private final Trial trial;
  private final ISpout spout;
  private transient Sample sample;

  RecordingSpout(Trial trial, ISpout spout) {
    this.trial = trial;
    this.spout = spout;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext task, SpoutOutputCollector unused) {
    sample = Sample.toRecord(trial, task);
    spout.open(conf, task, new SpoutOutputCollector(this));
  }

  @Override
  public void activate() {
    spout.activate();
  }

  @Override
  public void nextTuple() {
    if (!sample.isFull()) {
      spout.nextTuple();
    }
  }

  @Override
  public List<Integer> emit(String stream, List<Object> values, @Nullable Object messageId) {
    add(stream, null, values, messageId);
    return new ArrayList<>();
  }

  @Override
  public void emitDirect(int task, String stream, List<Object> values, @Nullable Object messageId) {
    add(stream, task, values, messageId);
  }

  private void add(
      String stream, @Nullable Integer task, List<Object> values, @Nullable Object id) {
    if (!sample.isFull()) {
      sample.add(stream, task, id != null, 0, values);
    }
  }

  @Override
  public long getPendingCount() {
    return 0;
  }

  @Override
  public void flush() {}

  @Override
  public void reportError(Throwable error) {
    error.printStackTrace(System.err);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
