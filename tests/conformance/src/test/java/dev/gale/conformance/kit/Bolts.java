package dev.gale.conformance.kit;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** The bolts that many tests need. */
public final class Bolts {
  private Bolts() {}

  public static ScriptedBolt acking() {
    return new ScriptedBolt((task, input) -> task.out().ack(input));
  }

  public static ScriptedBolt failing() {
    return new ScriptedBolt((task, input) -> task.out().fail(input));
  }

  /** Neither acks nor fails. */
  public static ScriptedBolt dropping() {
    return new ScriptedBolt((task, input) -> {});
  }

  /** Emits each input again, anchored, and acks it. */
  public static ScriptedBolt relaying() {
    return new ScriptedBolt(
        (task, input) -> {
          task.out().emit(input, new Values(input.getValue(0)));
          task.out().ack(input);
        });
  }

  /** Records each input and acks it. */
  public static ScriptedBolt recording(Probe<Delivery> deliveries) {
    return new ScriptedBolt(
        (task, input) -> {
          deliveries.add(Delivery.of(task, input));
          task.out().ack(input);
        });
  }

  /** Records each input, and acks it once the gate is open. It does not block. */
  public static ScriptedBolt holding(Probe<Delivery> deliveries, Gate release) {
    BlockingQueue<Tuple> held = new LinkedBlockingQueue<>();
    return new ScriptedBolt(
            (task, input) -> {
              deliveries.add(Delivery.of(task, input));
              held.add(input);
            })
        .onPrepare(
            prepared ->
                prepared.inBackground(
                    task -> {
                      release.pass();
                      while (true) {
                        task.out().ack(held.take());
                      }
                    }));
  }

  /**
   * Expects 0 to {@code count - 1}. Reports {@code "all in order"} at the end, or the first tuple
   * that is out of place.
   */
  public static ScriptedBolt expectingSequence(int count, Probe<String> verdict) {
    return expectingSequence(count, verdict, (task, n) -> {});
  }

  /** The same, running a script before each tuple. */
  public static ScriptedBolt expectingSequence(
      int count, Probe<String> verdict, Script.With<Task<OutputCollector>, Integer> before) {
    AtomicInteger received = new AtomicInteger();
    AtomicBoolean inOrder = new AtomicBoolean(true);
    return new ScriptedBolt(
        (task, input) -> {
          int expected = received.getAndIncrement();
          before.run(task, expected);
          if (input.getInteger(0) != expected && inOrder.getAndSet(false)) {
            verdict.add(input.getInteger(0) + " in place of " + expected);
          }
          if (expected == count - 1 && inOrder.get()) {
            verdict.add("all in order");
          }
          task.out().ack(input);
        });
  }
}
