package dev.gale.conformance.kit;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.utils.Utils;

/**
 * A spout made of lambdas. Its calls of {@code nextTuple} work through the steps in the order
 * given, and then do nothing. Its default stream has the one field {@code n}.
 */
public class ScriptedSpout extends BaseRichSpout {
  private record Step(
      Gate gate, long calls, Script.With<Task<SpoutOutputCollector>, Integer> script)
      implements Serializable {}

  private final Declarations declarations = new Declarations();
  private final Deque<Step> steps = new ArrayDeque<>();
  private Script<Task<SpoutOutputCollector>> onOpen = task -> {};
  private Script.With<Task<SpoutOutputCollector>, Object> onAck = (task, id) -> {};
  private Script.With<Task<SpoutOutputCollector>, Object> onFail = (task, id) -> {};
  private Probe<String> outcomes;
  private Probe<Call> calls;

  private transient Task<SpoutOutputCollector> self;
  private transient int callsOfStep;
  private transient String lastTraced;

  public ScriptedSpout fields(String... fields) {
    return stream(Utils.DEFAULT_STREAM_ID, fields);
  }

  public ScriptedSpout stream(String name, String... fields) {
    declarations.stream(name, false, fields);
    return this;
  }

  public ScriptedSpout directStream(String name, String... fields) {
    declarations.stream(name, true, fields);
    return this;
  }

  public ScriptedSpout onOpen(Script<Task<SpoutOutputCollector>> script) {
    onOpen = script;
    return this;
  }

  public ScriptedSpout once(Script<Task<SpoutOutputCollector>> script) {
    return times(1, (task, n) -> script.run(task));
  }

  /** A step that runs once the gate is open. The spout does not block before that. */
  public ScriptedSpout after(Gate gate, Script<Task<SpoutOutputCollector>> script) {
    steps.add(new Step(gate, 1, (task, n) -> script.run(task)));
    return this;
  }

  /** A step that takes so many calls, numbered from 0. */
  public ScriptedSpout times(long count, Script.With<Task<SpoutOutputCollector>, Integer> script) {
    steps.add(new Step(null, count, script));
    return this;
  }

  public ScriptedSpout forever(Script.With<Task<SpoutOutputCollector>, Integer> script) {
    return times(Long.MAX_VALUE, script);
  }

  public ScriptedSpout onAck(Script.With<Task<SpoutOutputCollector>, Object> script) {
    onAck = script;
    return this;
  }

  public ScriptedSpout onFail(Script.With<Task<SpoutOutputCollector>, Object> script) {
    onFail = script;
    return this;
  }

  /** Records each callback as {@code "ack ID"} or {@code "fail ID"}. */
  public ScriptedSpout outcomesTo(Probe<String> probe) {
    outcomes = probe;
    return this;
  }

  /** Records the engine's calls, a run of {@code nextTuple} as one. */
  public ScriptedSpout callsTo(Probe<Call> probe) {
    calls = probe;
    return this;
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    self = new Task<>(conf, context, out);
    trace("open");
    self.run(onOpen);
  }

  @Override
  public void nextTuple() {
    if (!"nextTuple".equals(lastTraced)) {
      trace("nextTuple");
    }
    Step step = steps.peek();
    if (step == null || (step.gate() != null && !step.gate().isOpen())) {
      return;
    }
    int n = callsOfStep++;
    if (callsOfStep == step.calls()) {
      steps.remove();
      callsOfStep = 0;
    }
    self.run(task -> step.script().run(task, n));
  }

  @Override
  public void ack(Object id) {
    conclude("ack", id, onAck);
  }

  @Override
  public void fail(Object id) {
    conclude("fail", id, onFail);
  }

  @Override
  public void activate() {
    trace("activate");
  }

  @Override
  public void deactivate() {
    trace("deactivate");
  }

  @Override
  public void close() {
    trace("close");
    self.stopThreads();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarations.declareTo(declarer);
  }

  private void conclude(
      String outcome, Object id, Script.With<Task<SpoutOutputCollector>, Object> script) {
    trace(outcome);
    if (outcomes != null) {
      outcomes.add(outcome + " " + id);
    }
    self.run(task -> script.run(task, id));
  }

  private void trace(String method) {
    lastTraced = method;
    if (calls != null) {
      calls.add(Call.of(method, self.id()));
    }
  }
}
