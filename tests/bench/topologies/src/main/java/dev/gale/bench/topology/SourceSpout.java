package dev.gale.bench.topology;

import dev.gale.bench.probe.SourceAccount;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;

/** A spout that keeps count of what it emits and of what comes back, and stops when told. */
abstract class SourceSpout extends BaseRichSpout {

  private final boolean tracked;

  private transient SpoutOutputCollector collector;
  private transient SourceAccount account;

  SourceSpout(boolean tracked) {
    this.tracked = tracked;
  }

  /** Does the work of one {@code nextTuple}. */
  abstract void emitNext();

  /** Takes the place of {@link #emitNext} while the topology drains. */
  void whileStopped() {}

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    account = new SourceAccount(conf, context.getThisTaskId());
  }

  @Override
  public final void nextTuple() {
    if (account.mayEmit()) {
      emitNext();
    } else {
      whileStopped();
    }
  }

  final void emitUncounted(Values values) {
    collector.emit(values);
  }

  /** The number goes into the checksum, and is the message id if tuples are tracked. */
  final void emit(Values values, long number) {
    account.emitted.add(number);
    if (tracked) {
      collector.emit(values, number);
    } else {
      collector.emit(values);
    }
  }

  @Override
  public void ack(Object messageId) {
    account.acked.add((Long) messageId);
  }

  @Override
  public final void fail(Object messageId) {
    account.failed.add((Long) messageId);
  }
}
