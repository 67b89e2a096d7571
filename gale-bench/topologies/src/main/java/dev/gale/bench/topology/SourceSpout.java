package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;

/** A spout that keeps count of what it emits and of what comes back, and stops when told. */
abstract class SourceSpout extends BaseRichSpout {
  /** Enough to travel every edge of every shape, and too few to fill a queue. */
  private static final int NUDGE_TUPLES = 200;

  private final boolean tracked;

  private transient SpoutOutputCollector collector;
  private transient Probe probe;
  private transient Tally emitted;
  private transient Tally acked;
  private transient Tally failed;
  private transient volatile boolean stopped;
  private transient long emittedAtStop;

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
    emitted = new Tally();
    acked = new Tally();
    failed = new Tally();
    probe = Probe.attach(context, this::report);
  }

  @Override
  public final void nextTuple() {
    if (!probe.stopRequested()) {
      emitNext();
    } else if (probe.nudges() == 0) {
      emittedAtStop = emitted.total().count();
      stopped = true;
      whileStopped();
    } else {
      stopped = emitted.total().count() >= emittedAtStop + probe.nudges() * NUDGE_TUPLES;
      if (stopped) {
        whileStopped();
      } else {
        emitNext();
      }
    }
  }

  final void emitUncounted(Values values) {
    collector.emit(values);
  }

  /** The number goes into the checksum, and is the message id if tuples are tracked. */
  final void emit(Values values, long number) {
    emitted.add(number);
    if (tracked) {
      collector.emit(values, number);
    } else {
      collector.emit(values);
    }
  }

  @Override
  public final void ack(Object messageId) {
    acked.add((Long) messageId);
  }

  @Override
  public final void fail(Object messageId) {
    failed.add((Long) messageId);
  }

  private TaskReport report() {
    // Read first: while it is true, the emitted total stands still.
    boolean hasStopped = stopped;
    return new TaskReport.Source(
        emitted.total(), acked.total(), failed.total().count(), hasStopped);
  }
}
