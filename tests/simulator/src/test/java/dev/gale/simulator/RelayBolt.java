package dev.gale.simulator;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;

/** Passes tuples on with anchors, and sends some round the loop if it closes one. */
class RelayBolt extends BaseRichBolt {
  private static final int MAX_ROUNDS = 2;

  /**
   * What it does besides.
   *
   * @param fanOut the tuples that it emits for each batch
   * @param batch the tuples that it holds before it emits and acks, unless a tick comes first
   * @param fails whether it fails a tuple now and then
   */
  record Habits(int fanOut, int batch, boolean fails) implements Serializable {}

  private final Habits habits;
  private final List<Tuple> held = new ArrayList<>();
  private final Map<Integer, Long> lastIdBySender = new HashMap<>();

  transient Simulation simulation;
  transient int task;
  private transient OutputCollector out;
  private transient int copiesOn;
  private transient int copiesBack;

  RelayBolt(Habits habits) {
    this.habits = habits;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
    simulation = Simulation.current();
    task = context.getThisTaskId();
    String component = context.getThisComponentId();
    copiesOn = simulation.scenario.copiesOf(component, Utils.DEFAULT_STREAM_ID);
    copiesBack = simulation.scenario.copiesOf(component, Scenario.BACK);
    simulation.faults.opening();
  }

  @Override
  public void execute(Tuple input) {
    if (TupleUtils.isTick(input)) {
      simulation.faults.inTick();
    } else {
      take(input);
    }
    boolean holds = !TupleUtils.isTick(input) && simulation.letsBoltsHoldTuples();
    if (held.size() >= (holds ? habits.batch() : 1)) {
      passOn();
    }
  }

  private void take(Tuple input) {
    Journal.Sent tuple = sentAs(input);
    simulation.trace.note("execute", task, tuple);
    Long last = lastIdBySender.put(input.getSourceTask(), tuple.id());
    simulation.require(
        last == null || last < tuple.id(), "Task %s got %s after tuple %s", task, tuple, last);
    simulation.faults.inUserCode();
    process(tuple);
    if (habits.fails() && simulation.faults.failsTuple()) {
      simulation.journal.settle(tuple, false);
      out.fail(input);
    } else {
      held.add(input);
      tuple.trees().forEach(emit -> emit.message.mayCountTwice |= habits.batch() > 1);
    }
  }

  void process(Journal.Sent tuple) {}

  private Journal.Sent sentAs(Tuple input) {
    return simulation.journal.find(input.getLong(0));
  }

  private void passOn() {
    List<Journal.Sent> inputs = held.stream().map(this::sentAs).toList();
    List<Journal.Emit> trees =
        inputs.stream().flatMap(input -> input.trees().stream()).distinct().toList();
    int rounds = inputs.stream().mapToInt(Journal.Sent::rounds).max().orElseThrow();
    boolean goesRound = copiesBack > 0 && rounds < MAX_ROUNDS && simulation.loop.oneIn(2);
    trees.forEach(emit -> emit.message.mayCountTwice |= goesRound);
    if (goesRound) {
      simulation.trace.note("loop", task);
      emit(Scenario.BACK, simulation.journal.send(trees, rounds + 1, copiesBack));
    }
    for (int i = 0; i < habits.fanOut() && !goesRound; i++) {
      emit(Utils.DEFAULT_STREAM_ID, simulation.journal.send(trees, rounds, copiesOn));
    }
    for (Tuple input : held) {
      simulation.faults.inUserCode();
      simulation.journal.settle(sentAs(input), true);
      out.ack(input);
    }
    held.clear();
  }

  private void emit(String stream, Journal.Sent tuple) {
    out.emit(stream, held, new Values(tuple.id()));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(Scenario.FIELDS);
    declarer.declareStream(Scenario.BACK, Scenario.FIELDS);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return habits.batch() > 1 ? Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1) : Map.of();
  }
}
