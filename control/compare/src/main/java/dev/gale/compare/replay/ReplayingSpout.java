package dev.gale.compare.replay;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** Emits a sample once, and then again and again under load. A failed tuple is not repeated. */
final class ReplayingSpout extends BaseRichSpout {
  /** Random pauses let races come out differently in each run, so that they are known as races. */
  private static final int TUPLES_PER_PAUSE = 10;

  private final Trial trial;
  private transient Sample sample;
  private transient SpoutOutputCollector collector;
  private transient long emitted;

  ReplayingSpout(Trial trial) {
    this.trial = trial;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext task, SpoutOutputCollector out) {
    sample = Sample.toReplay(trial, task);
    collector = out;
  }

  @Override
  public void nextTuple() {
    Progress progress = Progress.OF_PROCESS;
    List<Sample.Emit> emits = sample.emits();
    if (progress.isUnderLoad
        ? emits.isEmpty() || !progress.hasRoom()
        : emitted == emits.size() || ThreadLocalRandom.current().nextInt(TUPLES_PER_PAUSE) == 0) {
      return;
    }
    Sample.Emit emit = emits.get((int) (emitted++ % emits.size()));
    Long id = emit.isTracked() ? emitted : null;
    progress.unanswered.add(id == null ? 0 : 1);
    if (!progress.isUnderLoad) {
      progress.noteSpoutsBusy();
    }
    if (emit.directTask() == null) {
      collector.emit(emit.stream(), sample.take(emit), id);
    } else {
      collector.emitDirect(emit.directTask(), emit.stream(), sample.take(emit), id);
    }
  }

  @Override
  public void ack(Object id) {
    Progress.OF_PROCESS.unanswered.decrement();
  }

  @Override
  public void fail(Object id) {
    Progress.OF_PROCESS.unanswered.decrement();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
