package dev.gale.serialized;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.serialized.Value.ClassDescriptor;
import dev.gale.serialized.Value.Field;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SharedMemory;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** tests/migration has the real bytes of old Storms. These are today's, made to look old. */
class OldObjectsTest {
  /** Against the rules, as some libraries do. */
  private static final class WritesNoFields implements Serializable {
    long count = 7;
    String text = "a";

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.writeUTF(text + count);
    }
  }

  @Test
  void whatIsReadIsWrittenAgainByteForByte() {
    Supplier<String> lambda = (Supplier<String> & Serializable) () -> "a";
    Object[] cycle = new Object[1];
    cycle[0] = cycle;
    SharedMemory withPrimitives = new SharedMemory("shared");
    withPrimitives.set_on_heap(2);
    byte[] bytes =
        Utils.javaSerialize(
            List.of(
                new TreeMap<>(Map.of("é\0", TimeUnit.DAYS)),
                "long".repeat(20_000),
                new double[][] {{1.5}, {}},
                cycle,
                lambda,
                String.class,
                Instant.EPOCH,
                new GlobalStreamId("a", "b".repeat(2000)),
                withPrimitives,
                new WritesNoFields()));

    assertThat(StreamWriter.bytesOf(StreamReader.parse(bytes).root(), type -> {})).isEqualTo(bytes);
  }

  @Test
  void aFieldKeepsItsValueUnderItsNewNameAndPackage() {
    Object bolt = new BasicBoltExecutor(new TestWordCounter());

    Object read =
        throughTranslation(
            bolt,
            data -> {
              rename(data, "bolt", "_bolt");
              data.type.name = "backtype.storm.topology.BasicBoltExecutor";
            });

    assertThat(read).extracting("bolt").isInstanceOf(TestWordCounter.class);
  }

  @Test
  void aFieldThatCameLaterStartsAsInANewObject() {
    Object read =
        throughTranslation(
            new ShellBolt("python", "split.py"),
            data ->
                data.type.fields.removeIf(field -> field.name().matches("env|changeDirectory")));

    assertThat(read)
        .hasFieldOrPropertyWithValue("command", new String[] {"python", "split.py"})
        .hasFieldOrPropertyWithValue("env", Map.of())
        .hasFieldOrPropertyWithValue("changeDirectory", true);
  }

  @Test
  void anUnknownChangeIsRefusedRatherThanLeftEmpty() {
    Object bolt = new BasicBoltExecutor(new TestWordCounter());

    assertThatThrownBy(() -> throughTranslation(bolt, data -> rename(data, "bolt", "delegate")))
        .hasMessageContainingAll("BasicBoltExecutor", "delegate", "gale jar");
  }

  private static void rename(Value.ClassData data, String name, String oldName) {
    data.type.fields.replaceAll(
        field ->
            field.name().equals(name)
                ? new Field(field.code(), oldName, field.signature())
                : field);
    data.fields.put(oldName, data.fields.get(name));
  }

  private static Object throughTranslation(Object bolt, Consumer<Value.ClassData> makeOld) {
    var root = (Value.Instance) StreamReader.parse(Utils.javaSerialize(bolt)).root();
    ClassDescriptor type = root.type;
    type.serialVersionUid++;
    makeOld.accept(root.data.get(root.data.size() - 1));
    StormTopology topology = wordCount();
    topology.unset_storm_version();
    topology
        .get_bolts()
        .get("count")
        .set_bolt_object(ComponentObject.serialized_java(StreamWriter.bytesOf(root, any -> {})));
    ComponentObject translated =
        OldObjects.translated(topology).get_bolts().get("count").get_bolt_object();
    return Utils.javaDeserialize(translated.get_serialized_java(), Object.class);
  }
}
