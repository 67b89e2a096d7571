package dev.gale.conformance.kit;

import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Values;

/** The spouts that many tests need. */
public final class Spouts {
  private Spouts() {}

  public static ScriptedSpout idle() {
    return new ScriptedSpout();
  }

  /** Emits 0 to {@code count - 1} with no message id. */
  public static ScriptedSpout untracked(int count) {
    return new ScriptedSpout().times(count, (task, n) -> task.out().emit(new Values(n)));
  }

  /** Emits 0 to {@code count - 1}, each with itself as message id. */
  public static ScriptedSpout tracked(int count) {
    return new ScriptedSpout().times(count, (task, n) -> task.out().emit(new Values(n), n));
  }

  /** As {@link #tracked}, and emits again what fails. */
  public static ScriptedSpout replaying(int count) {
    return tracked(count).onFail((task, id) -> task.out().emit(new Values(id), id));
  }

  /** As {@link #tracked}, and reports once that all are acked, or else each that fails. */
  public static ScriptedSpout summarizing(int count, Probe<String> summary) {
    BitSet acked = new BitSet();
    AtomicInteger acks = new AtomicInteger();
    return tracked(count)
        .onFail((task, id) -> summary.add("fail " + id))
        .onAck(
            (task, id) -> {
              acked.set((Integer) id);
              if (acks.incrementAndGet() == count) {
                summary.add(acked.cardinality() + " acked");
              }
            });
  }

  /** As {@link #untracked}, and reports how many it has emitted at every thousand. */
  public static ScriptedSpout flooding(int count, Probe<Integer> emitted) {
    return new ScriptedSpout()
        .times(
            count,
            (task, n) -> {
              task.out().emit(new Values(n));
              if ((n + 1) % 1000 == 0) {
                emitted.add(n + 1);
              }
            });
  }

  /** The numbers that {@link #tracked} and {@link #untracked} emit. */
  public static List<Integer> numbers(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  /** The outcomes of {@link #tracked} when all goes well. */
  public static List<String> acks(int count) {
    return numbers(count).stream().map(n -> "ack " + n).toList();
  }
}
