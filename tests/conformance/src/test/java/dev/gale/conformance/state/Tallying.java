package dev.gale.conformance.state;

import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** Files each number under its last digit, and takes it out again for its negative. */
class Tallying extends BaseStatefulBolt<KeyValueState<String, Tally>> {
  /** Each task's whole state as it starts, as {@code digit=tally}. */
  final Probe<String> restored = new Probe<>();

  final Probe<String> hooks = new Probe<>();
  private final Script.With<Tallying, Tuple> before;
  private transient KeyValueState<String, Tally> state;
  private transient OutputCollector out;

  Tallying() {
    this((bolt, input) -> {});
  }

  Tallying(Script.With<Tallying, Tuple> before) {
    this.before = before;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
  }

  @Override
  public void initState(KeyValueState<String, Tally> state) {
    this.state = state;
    state.forEach(entry -> restored.add(entry.getKey() + "=" + entry.getValue()));
    hooks.add("initState");
  }

  @Override
  public void execute(Tuple input) {
    try {
      before.run(this, input);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    int number = input.getInteger(0);
    String digit = Integer.toString(Math.abs(number) % 10);
    if (number < 0) {
      state.delete(digit);
    } else {
      if (state.get(digit) == null) {
        state.put(digit, new Tally(new ArrayList<>()));
      }
      Tally tally = state.get(digit);
      tally.numbers.add(number);
      tally.count++;
    }
    out.ack(input);
  }

  @Override
  public void prePrepare(long txid) {
    hooks.add("prepare " + txid);
  }

  @Override
  public void preCommit(long txid) {
    hooks.add("commit " + txid);
  }

  @Override
  public void preRollback() {
    hooks.add("rollback");
  }

  /** What the state is after the numbers below {@code count}. */
  static List<String> stateAfter(int count) {
    return IntStream.range(0, 10)
        .mapToObj(
            digit -> {
              List<Integer> numbers =
                  IntStream.range(0, count).filter(n -> n % 10 == digit).boxed().toList();
              return digit + "=" + numbers.size() + "x" + numbers;
            })
        .toList();
  }
}
