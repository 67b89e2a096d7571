package dev.gale.conformance.kit;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** A bolt made of lambdas. Its default stream has the one field {@code n}. */
public class ScriptedBolt extends BaseRichBolt {
  private final Declarations declarations = new Declarations();
  private final Script.With<Task<OutputCollector>, Tuple> onExecute;
  private Script<Task<OutputCollector>> onPrepare = task -> {};
  private Probe<Call> calls;

  private transient Task<OutputCollector> self;

  public ScriptedBolt(Script.With<Task<OutputCollector>, Tuple> onExecute) {
    this.onExecute = onExecute;
  }

  public ScriptedBolt stream(String name, String... fields) {
    declarations.stream(name, false, fields);
    return this;
  }

  public ScriptedBolt directStream(String name, String... fields) {
    declarations.stream(name, true, fields);
    return this;
  }

  /** Adds to what {@link #getComponentConfiguration} returns. */
  public ScriptedBolt setting(String key, Object value) {
    declarations.conf().put(key, value);
    return this;
  }

  public ScriptedBolt onPrepare(Script<Task<OutputCollector>> script) {
    onPrepare = script;
    return this;
  }

  /** Records the engine's calls. */
  public ScriptedBolt callsTo(Probe<Call> probe) {
    calls = probe;
    return this;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    self = new Task<>(conf, context, out);
    trace("prepare");
    self.run(onPrepare);
  }

  @Override
  public void execute(Tuple input) {
    trace("execute");
    self.run(task -> onExecute.run(task, input));
  }

  @Override
  public void cleanup() {
    trace("cleanup");
    self.stopThreads();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarations.declareTo(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return declarations.conf();
  }

  private void trace(String method) {
    if (calls != null) {
      calls.add(Call.of(method, self.id()));
    }
  }
}
