package dev.gale.conformance.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Delivery;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.serialization.IKryoDecorator;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test sends one tuple to a task in each of three workers, on every engine. */
public class AcrossWorkersTest extends ConformanceTest {

  /** Shows which serializer, if any, it went through. */
  public static final class Parcel implements Serializable {
    String content;
    transient String stamp;

    static Parcel of(String content) {
      Parcel parcel = new Parcel();
      parcel.content = content;
      parcel.stamp = "original";
      return parcel;
    }

    @Override
    public String toString() {
      return content + " " + stamp;
    }
  }

  public static final class Stamping extends Serializer<Parcel> {
    @Override
    public void write(Kryo kryo, Output output, Parcel parcel) {
      output.writeString(parcel.content);
    }

    @Override
    public Parcel read(Kryo kryo, Input input, Class<? extends Parcel> type) {
      Parcel parcel = Parcel.of(input.readString());
      parcel.stamp = "stamped";
      return parcel;
    }
  }

  public static final class Decorator implements IKryoDecorator {
    @Override
    public void decorate(Kryo kryo) {
      kryo.register(Parcel.class, new Stamping());
    }
  }

  @BeforeEach
  void threeWorkers() {
    conf.setNumWorkers(3);
  }

  private List<String> sendParcel() throws Exception {
    Probe<String> received = new Probe<>();
    builder.setSpout(
        "spout", new ScriptedSpout().once(task -> task.out().emit(new Values(Parcel.of("tea")))));
    builder
        .setBolt(
            "sink",
            new ScriptedBolt((task, input) -> received.add(input.getValue(0).toString())),
            3)
        .allGrouping("spout");
    submit();
    return received.await(3);
  }

  @Test
  void registeredClassIsCopiedOnlyForOtherWorkers() throws Exception {
    conf.registerSerialization(Parcel.class);

    assertThat(sendParcel()).containsExactlyInAnyOrder("tea original", "tea null", "tea null");
  }

  @Test
  void customSerializerIsUsed() throws Exception {
    conf.registerSerialization(Parcel.class, Stamping.class);

    assertThat(sendParcel())
        .containsExactlyInAnyOrder("tea original", "tea stamped", "tea stamped");
  }

  @Test
  void decoratorIsApplied() throws Exception {
    conf.registerDecorator(Decorator.class);

    assertThat(sendParcel())
        .containsExactlyInAnyOrder("tea original", "tea stamped", "tea stamped");
  }

  @Test
  void registrationOfOneComponentHoldsForAll() throws Exception {
    builder.setBolt(
        "bystander",
        Bolts.acking()
            .setting(
                Config.TOPOLOGY_KRYO_REGISTER,
                List.of(Map.of(Parcel.class.getName(), Stamping.class.getName()))));

    assertThat(sendParcel())
        .containsExactlyInAnyOrder("tea original", "tea stamped", "tea stamped");
  }

  @Test
  void unregisteredClassTravelsWhenJavaSerializationIsAllowed() throws Exception {
    conf.setFallBackOnJavaSerialization(true);

    assertThat(sendParcel()).containsExactlyInAnyOrder("tea original", "tea null", "tea null");
  }

  private static Values commonValues() {
    byte[] large = new byte[300_000];
    new Random(1).nextBytes(large);
    return new Values(
        null,
        "",
        "a",
        "plain",
        "nul\0, \u00e9, \u20ac, \ud83c\udf2a",
        "lone \ud800 surrogate",
        "\u0080\uffff",
        "\u20ac".repeat(70_000),
        true,
        (byte) -1,
        (short) -2,
        '\u00e9',
        Integer.MIN_VALUE,
        -1,
        Long.MAX_VALUE,
        5L,
        1.5f,
        Double.MIN_VALUE,
        Double.NEGATIVE_INFINITY,
        new byte[0],
        large,
        BigInteger.TEN.pow(30),
        new ArrayList<>(Arrays.asList(1, null, "x")),
        new HashMap<>(Map.of("key", 2L)),
        new HashSet<>(Set.of(3, 4)),
        new Values(1, new Values("nested")));
  }

  @Test
  void commonValuesKeepTheirContentAndClass() throws Exception {
    Probe<Delivery> deliveries = new Probe<>();
    Values sent = commonValues();
    String[] fields = IntStream.range(0, sent.size()).mapToObj(i -> "f" + i).toArray(String[]::new);
    builder.setSpout(
        "spout", new ScriptedSpout().fields(fields).once(task -> task.out().emit(commonValues())));
    builder.setBolt("sink", Bolts.recording(deliveries), 3).allGrouping("spout");
    submit();

    assertThat(deliveries.await(3)).extracting(Delivery::worker).doesNotHaveDuplicates();
    for (Delivery delivery : deliveries.values()) {
      assertThat(delivery.values()).hasSameSizeAs(sent).first().isNull();
      for (int i = 1; i < sent.size(); i++) {
        assertThat(delivery.values().get(i))
            .as("value %d", i)
            .isEqualTo(sent.get(i))
            .hasSameClassAs(sent.get(i));
      }
    }
  }

  @Test
  void bufferThatIsReusedAfterEmitReachesOtherWorkersAsItWas() throws Exception {
    Probe<Integer> home = new Probe<>();
    Probe<Delivery> deliveries = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .once(
                task -> {
                  home.add(task.context().getThisWorkerPort());
                  byte[] buffer = {1};
                  task.out().emit(new Values(buffer));
                  buffer[0] = 2;
                }));
    builder.setBolt("sink", Bolts.recording(deliveries), 3).allGrouping("spout");
    submit();

    int spoutWorker = home.awaitFirst();
    assertThat(deliveries.await(3))
        .filteredOn(d -> d.worker() != spoutWorker)
        .extracting(d -> ((byte[]) d.values().get(0))[0])
        .containsExactly((byte) 1, (byte) 1);
  }
}
