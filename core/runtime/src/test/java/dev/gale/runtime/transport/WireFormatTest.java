package dev.gale.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.gale.plan.Plans;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.routing.Route;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sends from a spout in one worker to a bolt in another, and acks back. */
class WireFormatTest {
  private static final int BOLT = 0;
  private static final int SPOUT = 1;

  private final List<Object[]> received = new ArrayList<>();
  private final Receiver recorder =
      (sender, header, values, root, edge, trees) ->
          received.add(describe(header, values, root, edge, trees));

  static IntStream seeds() {
    return IntStream.range(0, 30);
  }

  private static Workers workers(Map<String, Object> settings) {
    Map<String, Object> conf = new HashMap<>(settings);
    conf.put(Config.TOPOLOGY_WORKERS, 2);
    return new Workers(new Plans().spout("spout", 1).bolt("bolt", 1, 1, "spout").plan(conf));
  }

  /** Nested arrays, which compare by content and by the class of each value. */
  private static Object[] describe(
      long header, List<Object> values, long root, long edge, long[] trees) {
    int[] address = {
      TupleHeader.stream(header), TupleHeader.sourceOffset(header), TupleHeader.targetOffset(header)
    };
    return new Object[] {address, values.toArray(), root, edge, trees};
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void tuplesArriveWholeAndInOrder(int seed) {
    Random random = new Random(seed);
    Workers workers = workers(Map.of());
    Outbox outbox = workers.executor(SPOUT).outbox();
    List<Object[]> sent = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      long header =
          TupleHeader.of(random.nextInt(1 << 16), random.nextInt(1 << 16), random.nextInt(1 << 16));
      int width = random.nextInt(100) == 0 ? 126 + random.nextInt(4) : random.nextInt(4);
      List<Object> values =
          Arrays.asList(Stream.generate(() -> value(random)).limit(width).toArray());
      int treeCount = random.nextInt(4);
      long root = treeCount == 1 ? random.nextLong() | 1 : RootId.NONE;
      long edge = treeCount == 1 ? random.nextLong() : 0;
      long[] trees = treeCount > 1 ? random.longs(2L * treeCount).toArray() : null;
      outbox.linkTo(BOLT).send(header, values, root, edge, trees);
      sent.add(describe(header, values, root, edge, trees));
      if (random.nextInt(300) == 0) {
        outbox.flush();
        workers.deliver(BOLT, recorder);
      }
    }
    outbox.flush();
    workers.deliver(BOLT, recorder);

    assertThat(received).containsExactlyElementsOf(sent);
  }

  private static Object value(Random random) {
    return switch (random.nextInt(13)) {
      case 0 -> null;
      case 1 -> random.nextLong() >> random.nextInt(64);
      case 2 -> random.nextInt() >> random.nextInt(32);
      case 3 -> random.nextBoolean() ? Double.NaN : random.nextGaussian();
      case 4 -> random.nextBoolean();
      case 5 -> text(random, 128);
      case 6 -> text(random, Character.MAX_VALUE + 1); // With lone surrogates.
      case 7 -> bytes(random);
      case 8 -> random.nextFloat();
      case 9 -> (short) random.nextInt();
      case 10 -> new BigInteger(200, random);
      case 11 -> new ArrayList<>(List.of(text(random, 256), random.nextLong()));
      default -> new HashMap<>(Map.of(text(random, 128), random.nextInt()));
    };
  }

  private static String text(Random random, int alphabet) {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(80), 0, alphabet).forEach(c -> text.append((char) c));
    return text.toString();
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(100) == 0 ? 2_000_000 : 50)];
    random.nextBytes(bytes);
    return bytes;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void acksOfEachTreeAddUpToWhatWasSent(int seed) {
    Random random = new Random(seed);
    Workers workers = workers(Map.of());
    Outbox outbox = workers.executor(BOLT).outbox();
    Map<Long, Long> sent = new HashMap<>();
    long[] verdicts = {RootId.ACK, RootId.ACK, RootId.FAIL, RootId.RESET_TIMEOUT};
    for (int i = 0; i < 5000; i++) {
      long report = (long) SPOUT << 48 | (1 + random.nextInt(3)) | verdicts[random.nextInt(4)];
      long edges = random.nextLong();
      outbox.report(report, edges, random.nextInt(10) > 0);
      sent.merge(report, edges, (a, b) -> a ^ b);
      if (random.nextInt(1 + 10 * seed) == 0) {
        outbox.flush();
      }
    }
    outbox.flush();
    workers.moveFrames();

    Map<Long, Long> arrived = new HashMap<>();
    AckInbox inbox = workers.executor(SPOUT).ackInbox();
    inbox.sendTo((report, edges) -> arrived.merge(report, edges, (a, b) -> a ^ b));
    inbox.drain();
    assertThat(arrived).isEqualTo(sent);
  }

  @Test
  void unserializableValueIsNamedAndHarmsNoOtherTuple() {
    Workers workers = workers(Map.of());
    Link link = workers.executor(SPOUT).outbox().linkTo(BOLT);
    long header = TupleHeader.of(workers.streams.indexOf("spout", "default"), 0, 0);

    link.send(header, List.of("before"), 0, 0, null);
    assertThatThrownBy(() -> link.send(header, List.of("fine", new UUID(1, 2)), 0, 0, null))
        .hasMessageContainingAll(
            "class java.util.UUID",
            "component 'spout'",
            "stream 'default'",
            "topology.kryo.register");
    link.send(header, List.of(1.5f), 0, 0, null);
    link.flush();
    workers.deliver(BOLT, recorder);

    assertThat(received)
        .extracting(tuple -> ((Object[]) tuple[1])[0])
        .containsExactly("before", 1.5f);
  }

  @Test
  void listThatEmitReturnedCrossesAsStormsWould() {
    Workers workers = workers(Map.of());
    Link link = workers.executor(SPOUT).outbox().linkTo(BOLT);
    List<Integer> returned = new TaskIds(Route.NOBODY);
    returned.add(4);

    link.send(0, List.of(returned), 0, 0, null);
    link.flush();
    workers.deliver(BOLT, recorder);

    assertThat(((Object[]) received.get(0)[1])[0])
        .isInstanceOf(ArrayList.class)
        .isEqualTo(List.of(4));
  }

  @Test
  void valueThatContainsItselfIsNamed() {
    Link link = workers(Map.of()).executor(SPOUT).outbox().linkTo(BOLT);
    List<Object> cyclic = new ArrayList<>();
    cyclic.add(cyclic);

    assertThatThrownBy(() -> link.send(0, List.of(cyclic), 0, 0, null))
        .hasMessageContainingAll("class java.util.ArrayList", "refers to itself");
  }

  /** Shows that it ran. */
  public static final class Shouting extends Serializer<String> {
    @Override
    public void write(Kryo kryo, Output out, String text) {
      out.writeString(text.toUpperCase(Locale.ROOT));
    }

    @Override
    public String read(Kryo kryo, Input in, Class<? extends String> type) {
      return in.readString();
    }
  }

  @Test
  void usersSerializerForACommonTypeIsNotSkipped() {
    Workers workers =
        workers(
            Map.of(
                Config.TOPOLOGY_KRYO_REGISTER,
                Map.of(String.class.getName(), Shouting.class.getName())));
    Link link = workers.executor(SPOUT).outbox().linkTo(BOLT);

    link.send(0, List.of("quiet"), 0, 0, null);
    link.flush();
    workers.deliver(BOLT, recorder);

    assertThat((Object[]) received.get(0)[1]).containsExactly("QUIET");
  }
}
