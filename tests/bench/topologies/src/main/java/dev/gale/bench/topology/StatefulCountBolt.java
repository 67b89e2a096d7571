package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.TaskReport;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** Counts each word in the state that the engine gives it. */
@SuppressWarnings("NullAway.Init") // The engine fills the fields in.
final class StatefulCountBolt extends BaseStatefulBolt<KeyValueState<String, Long>> {
  /** Stands for the words since the last checkpoint, which the probe's thread cannot look up. */
  private static final String NOT_YET_SHOWN = "";

  private final AtomicLong total = new AtomicLong();
  private volatile Map<String, Long> shown = Map.of();
  private transient KeyValueState<String, Long> counts;
  private transient OutputCollector out;

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
    Probe.attach(context, this::report);
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    counts = state;
  }

  @Override
  public void execute(Tuple input) {
    String word = input.getString(0);
    counts.put(word, counts.get(word, 0L) + 1);
    total.setOpaque(total.getPlain() + 1);
    out.ack(input);
  }

  @Override
  public void prePrepare(long txid) {
    Map<String, Long> copy = new HashMap<>();
    counts.forEach(count -> copy.put(count.getKey(), count.getValue()));
    shown = copy;
  }

  private TaskReport report() {
    Map<String, Long> words = new HashMap<>(shown);
    long rest = total.get() - words.values().stream().mapToLong(Long::longValue).sum();
    if (rest != 0) {
      words.put(NOT_YET_SHOWN, rest);
    }
    return new TaskReport.Words(words);
  }
}
