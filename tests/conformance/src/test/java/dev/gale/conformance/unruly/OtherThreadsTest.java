package dev.gale.conformance.unruly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Script;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import dev.gale.conformance.kit.Task;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class OtherThreadsTest extends ConformanceTest {
  private final Probe<String> verdict = new Probe<>();

  @Test
  void manyThreadsOfABoltMayEmitAndAckAtOnce() throws Exception {
    BlockingQueue<Tuple> work = new LinkedBlockingQueue<>();
    Script<Task<OutputCollector>> relay =
        task -> {
          while (true) {
            Tuple input = work.take();
            task.out().emit(input, input.getValues());
            task.out().ack(input);
          }
        };
    conf.setMaxSpoutPending(5000);
    builder.setSpout("spout", Spouts.summarizing(30_000, verdict));
    builder
        .setBolt(
            "pool",
            new ScriptedBolt(
                    (task, input) -> {
                      if (input.getInteger(0) % 4 == 0) {
                        task.out().emit(input, input.getValues());
                        task.out().ack(input);
                      } else {
                        work.add(input);
                      }
                    })
                .onPrepare(task -> Spouts.numbers(3).forEach(n -> task.inBackground(relay))))
        .shuffleGrouping("spout");
    builder.setBolt("sink", Bolts.acking(), 3).fieldsGrouping("pool", new Fields("n"));
    submit();

    assertThat(verdict.awaitFirst()).isEqualTo("30000 acked");
  }

  @Test
  void boltThatNeverGetsInputMayEmitFromItsOwnThread() throws Exception {
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt(
        "timer",
        Bolts.dropping()
            .onPrepare(
                task ->
                    task.inBackground(
                        same -> Spouts.numbers(10).forEach(n -> same.out().emit(new Values(n))))));
    builder.setBolt("sink", Bolts.expectingSequence(10, verdict)).shuffleGrouping("timer");
    submit();

    assertThat(verdict.awaitFirst()).isEqualTo("all in order");
  }

  @Test
  void spoutMayEmitFromItsOwnThread() throws Exception {
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .once(
                task ->
                    task.inBackground(
                        same ->
                            Spouts.numbers(1000).forEach(n -> same.out().emit(new Values(n))))));
    builder.setBolt("sink", Bolts.expectingSequence(1000, verdict)).globalGrouping("spout");
    submit();

    assertThat(verdict.awaitFirst()).isEqualTo("all in order");
  }
}
