package dev.gale.conformance.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class ByReferenceTest extends ConformanceTest {
  private static final Object UNSERIALIZABLE = new Object();
  private static final List<Tuple> RECEIVED = new CopyOnWriteArrayList<>();

  @Test
  void withinAWorkerEachTaskGetsItsOwnTupleAroundTheVerySameValue() throws Exception {
    Probe<String> seen = new Probe<>();
    conf.setNumWorkers(1);
    builder.setSpout(
        "spout", new ScriptedSpout().once(task -> task.out().emit(new Values(UNSERIALIZABLE), 0)));
    builder.setBolt("relay", Bolts.relaying()).shuffleGrouping("spout");
    builder
        .setBolt(
            "sink",
            new ScriptedBolt(
                (task, input) -> {
                  boolean shared;
                  synchronized (RECEIVED) {
                    shared = RECEIVED.contains(input);
                    RECEIVED.add(input);
                  }
                  seen.add(
                      (shared ? "shared " : "own ")
                          + input.getClass().getName()
                          + (input.getValue(0) == UNSERIALIZABLE ? ", same value" : ", a copy"));
                }),
            2)
        .setNumTasks(3)
        .allGrouping("relay");
    submit();

    assertThat(seen.await(3)).containsOnly("own org.apache.storm.tuple.TupleImpl, same value");
  }
}
