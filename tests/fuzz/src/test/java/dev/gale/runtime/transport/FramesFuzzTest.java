package dev.gale.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.gale.fuzz.Fuzzer;
import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.plan.Fixtures;
import dev.gale.plan.Plan;
import dev.gale.plan.StreamTable;
import dev.gale.plan.Submission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FramesFuzzTest {
  private static final List<Object> PLAIN =
      Arrays.asList("tëxt", 1L, 2, 3.0, true, null, new byte[] {1, 2});

  @Test
  void tuples() throws Exception {
    Output values = codec().encode(PLAIN, 0);
    Output frame = new Output(256, -1);
    frame.writeBytes(new byte[Frames.FIRST_TUPLE]);
    Frames.writeTuple(frame, 0, 1, 2, null, values);
    Frames.writeTuple(frame, 0, 0, 0, new long[] {1, 2, 3, 4}, values);

    Fuzzer.of(3000, frame.toBytes())
        .refusingWith(IllegalStateException.class)
        .refusingWith(KryoException.class)
        .feed(
            bytes -> {
              Frames.TupleReader tuple = new Frames.TupleReader();
              tuple.open(bytes);
              for (int steps = 0; tuple.hasNext(); steps++) {
                assertThat(steps).isLessThan(bytes.length);
                tuple.step();
              }
            });
  }

  /** Any exception fails the task. Kryo allocates whatever length it reads. */
  @Test
  void values() throws Exception {
    ValuesCodec codec = codec();

    Fuzzer.of(500, codec.encode(PLAIN, 0).toBytes())
        .refusingWith(RuntimeException.class)
        .refusingWith(OutOfMemoryError.class)
        .feed(
            bytes -> {
              List<Object> values = codec.decode(new Input(bytes), 0);
              Input again = new Input(codec.encode(values, 0).toBytes());
              assertThat(codec.decode(again, 0)).containsExactlyElementsOf(values);
            });
  }

  @Test
  void acks() {
    Fuzzer.of(500, Frames.start(Frames.ACKS, 0, 1, 32).array())
        .refusingWith(RuntimeException.class)
        .feed(
            frame -> {
              List<Long> roots = new ArrayList<>();
              Frames.readAcks(frame, (root, edges) -> roots.add(root));
              assertThat(roots).hasSize(Frames.ackCount(frame));
            });
  }

  private static ValuesCodec codec() throws Exception {
    FakeCluster cluster = new FakeCluster();
    try (GaleNimbus nimbus = cluster.newNimbus()) {
      nimbus.submitTopology("a", "", "{}", Fixtures.wordCount());
      Submission submission = cluster.last().submission;
      return new ValuesCodec(
          submission.conf(), new StreamTable(Plan.of(submission).systemTopology()));
    }
  }
}
