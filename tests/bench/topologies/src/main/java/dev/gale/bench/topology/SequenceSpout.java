package dev.gale.bench.topology;

import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

/** Emits a number that no other task emits, whenever the engine asks. */
class SequenceSpout extends NumberSpout {
  private long next;
  private int step;

  SequenceSpout(boolean tracked) {
    super(tracked);
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    super.open(conf, context, collector);
    next = context.getThisTaskIndex();
    step = context.getComponentTasks(context.getThisComponentId()).size();
  }

  @Override
  void emitNext() {
    emitNumber(next);
    next += step;
  }
}
