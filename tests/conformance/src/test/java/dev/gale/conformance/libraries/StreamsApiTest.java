package dev.gale.conformance.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Spouts;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.streams.Pair;
import org.apache.storm.streams.StreamBuilder;
import org.apache.storm.streams.StreamState;
import org.apache.storm.streams.operations.mappers.ValueMapper;
import org.apache.storm.streams.windowing.TumblingWindows;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class StreamsApiTest extends ConformanceTest {
  @Test
  void windowedCountsBecomeStateThatAnotherStreamQueries() throws Exception {
    Probe<String> counts = new Probe<>();
    Probe<String> answers = new Probe<>();
    Gate counted = new Gate();
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    conf.setFallBackOnJavaSerialization(true);
    StreamBuilder streams = new StreamBuilder();
    StreamState<Integer, Long> totals =
        streams
            .newStream(Spouts.untracked(60), new ValueMapper<Integer>(0))
            .filter(n -> n % 6 != 5)
            .window(TumblingWindows.of(Count.of(25)))
            .mapToPair(n -> Pair.of(n % 2, n))
            .countByKey()
            .repartition(2)
            .updateStateByKey(0L, (total, count) -> total + count);
    totals.toPairStream().forEach(pair -> counts.add(pair.getFirst() + "=" + pair.getSecond()));
    streams
        .newStream(
            Spouts.idle().after(counted, task -> task.out().emit(new Values(1))),
            new ValueMapper<Integer>(0))
        .stateQuery(totals)
        .forEach(pair -> answers.add(pair.getFirst() + "=" + pair.getSecond()));
    submit(freshName(), streams.build(), null);

    assertThat(counts.await(4)).hasSameElementsAs(List.of("0=15", "1=10", "0=30", "1=20"));
    counted.open();
    assertThat(answers.awaitFirst()).isEqualTo("1=20");
  }
}
