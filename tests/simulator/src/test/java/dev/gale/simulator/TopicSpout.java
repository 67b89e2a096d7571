package dev.gale.simulator;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff.TimeInterval;
import org.apache.storm.kafka.spout.KafkaSpoutWithClients;
import org.apache.storm.kafka.spout.internal.Timer;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Values;

/** Storm's own KafkaSpout, on the simulated topic and clock. */
final class TopicSpout extends KafkaSpoutWithClients<String, Journal.Message> {
  /** What is submitted. It becomes a spout when a worker reads it. */
  static final class Form extends BaseRichSpout {
    private Object readResolve() {
      return new TopicSpout(Simulation.current());
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {}

    @Override
    public void nextTuple() {}

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(Scenario.FIELDS);
    }
  }

  private final transient Simulation simulation;
  private final transient Map<Object, Journal.Emit> lastEmits = new HashMap<>();

  private TopicSpout(Simulation simulation) {
    super(config(), simulation.sources.topic);
    this.simulation = simulation;
  }

  /** Retries have no delay, so the real clock decides nothing. */
  private static KafkaSpoutConfig<String, Journal.Message> config() {
    TimeInterval none = TimeInterval.seconds(0);
    return new KafkaSpoutConfig.Builder<String, Journal.Message>("simulated", Topic.NAME)
        .setProp("group.id", "simulated")
        .setRecordTranslator(record -> new Values(record.value()), Scenario.FIELDS)
        .setRetry(new KafkaSpoutRetryExponentialBackoff(none, none, Integer.MAX_VALUE, none))
        .build();
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    super.open(
        conf,
        context,
        new SpoutOutputCollector(out) {
          @Override
          public List<Integer> emit(String stream, List<Object> values, Object id) {
            return emitAndNote(out, stream, (Journal.Message) values.get(0), id);
          }
        });
    setTimer("commitTimer", () -> simulation.loop.oneIn(8));
    setTimer("refreshAssignmentTimer", () -> simulation.loop.oneIn(32));
    simulation.faults.opening();
  }

  private void setTimer(String name, BooleanSupplier isExpired) {
    try {
      Field timer = KafkaSpout.class.getDeclaredField(name);
      timer.setAccessible(true);
      timer.set(
          this,
          new Timer(0, 0, TimeUnit.SECONDS) {
            @Override
            public boolean isExpiredResetOnTrue() {
              return isExpired.getAsBoolean();
            }
          });
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Storm's KafkaSpout has changed", e);
    }
  }

  private List<Integer> emitAndNote(
      SpoutOutputCollector out, String stream, Journal.Message message, Object id) {
    simulation.faults.inUserCode();
    Journal.Sent tuple =
        simulation.journal.begin(message, simulation.scenario.copiesOf(Scenario.KAFKA, stream));
    Journal.Emit emit = tuple.trees().get(0);
    lastEmits.put(id, emit);
    List<Integer> tasks = out.emit(stream, new Values(tuple.id()), id);
    if (tasks.isEmpty()) {
      simulation.journal.skipped(emit);
    }
    return tasks;
  }

  @Override
  public void ack(Object id) {
    simulation.journal.outcome(lastEmits.get(id), true);
    simulation.faults.inUserCode();
    super.ack(id);
  }

  @Override
  public void fail(Object id) {
    simulation.journal.outcome(lastEmits.get(id), false);
    super.fail(id);
  }
}
