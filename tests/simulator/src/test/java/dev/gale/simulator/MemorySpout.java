package dev.gale.simulator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Replays from its own memory, so it must outlive a rollback and hear of every tree. */
final class MemorySpout extends BaseRichSpout {
  /** A broker that gives a task's next instance all that the last one had not acked. */
  static final class Source {
    private final List<Journal.Message> unacked = new ArrayList<>();
    private final List<Queue<Journal.Message>> connections = new ArrayList<>();

    void add(Journal.Message message) {
      message.mayCountTwice = true;
      unacked.add(message);
      connections.forEach(undelivered -> undelivered.add(message));
    }

    Queue<Journal.Message> connect() {
      Queue<Journal.Message> undelivered = new ArrayDeque<>(unacked);
      connections.add(undelivered);
      return undelivered;
    }

    List<Journal.Message> unacked() {
      return unacked;
    }
  }

  private transient Simulation simulation;
  private transient Source source;
  private transient Queue<Journal.Message> due;
  private transient SpoutOutputCollector out;

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    this.out = out;
    simulation = Simulation.current();
    source = simulation.sources.queues.get(context.getThisTaskIndex());
    due = source.connect();
    simulation.faults.opening();
  }

  @Override
  public void nextTuple() {
    if (!due.isEmpty()) {
      simulation.faults.inUserCode();
      emit(due.remove());
    }
  }

  private void emit(Journal.Message message) {
    int copies = simulation.scenario.copiesOf(Scenario.MEMORY, Utils.DEFAULT_STREAM_ID);
    Journal.Sent tuple = simulation.journal.begin(message, copies);
    out.emit(new Values(tuple.id()), tuple.trees().get(0));
  }

  @Override
  public void ack(Object id) {
    Journal.Emit emit = (Journal.Emit) id;
    simulation.journal.outcome(emit, true);
    simulation.faults.inUserCode();
    source.unacked.remove(emit.message);
  }

  /** Many spouts replay from within this call, even while they are paused. */
  @Override
  public void fail(Object id) {
    Journal.Emit emit = (Journal.Emit) id;
    simulation.journal.outcome(emit, false);
    if (simulation.loop.oneIn(4)) {
      emit(emit.message);
    } else {
      due.add(emit.message);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(Scenario.FIELDS);
  }
}
