package com.acme;

import java.io.Serializable;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits a value for each number from 1 to {@code count}, and says when all are acked. */
@SuppressWarnings("NullAway.Init") // Storm fills the collector in.
final class FiniteSpout extends BaseRichSpout {
  interface Maker extends Serializable {
    Object value(long n);
  }

  interface Ending extends Runnable, Serializable {}

  private final long count;
  private final Maker maker;
  private final Ending whenAllAcked;
  private transient SpoutOutputCollector out;
  private long emitted;
  private long acked;

  FiniteSpout(long count, Maker maker, Ending whenAllAcked) {
    this.count = count;
    this.maker = maker;
    this.whenAllAcked = whenAllAcked;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    this.out = out;
  }

  @Override
  public void nextTuple() {
    if (emitted < count) {
      emitted++;
      out.emit(new Values(maker.value(emitted)), emitted);
    }
  }

  @Override
  public void ack(Object id) {
    if (++acked == count) {
      whenAllAcked.run();
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("n"));
  }
}
