package dev.gale.serialized;

import dev.gale.plan.SerializedClasses;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.storm.generated.StormTopology;

/** Storm's Kafka spouts may ignore the offsets that were committed under another topology id. */
public final class KafkaStarts {
  private static final Pattern STRATEGY =
      Pattern.compile("org\\.apache\\.storm\\.kafka\\.spout\\..*FirstPollOffsetStrategy");
  private static final Pattern OLD_CONFIG =
      Pattern.compile("(org\\.apache\\.)?storm\\.kafka\\.KafkaConfig");
  private static final Set<String> OLD_FLAGS = Set.of("forceFromStart", "ignoreZkOffsets");
  private static final String UNCOMMITTED = "UNCOMMITTED_";

  private KafkaStarts() {}

  /** A copy whose spouts go on from their commits under any id. Its classes stay as they are. */
  public static StormTopology forNewId(StormTopology topology) {
    return SerializedParts.changed(topology, bytes -> fromCommits(bytes, OLD_FLAGS));
  }

  /** The same where the id is kept, which some spouts of Storm 1.x do not look at. */
  public static StormTopology forSameId(StormTopology topology) {
    return SerializedParts.changed(topology, bytes -> fromCommits(bytes, Set.of()));
  }

  private static byte[] fromCommits(byte[] bytes, Set<String> flagsToClear) {
    if (SerializedClasses.in(bytes).stream()
        .map(SerializedClasses.Descriptor::name)
        .noneMatch(STRATEGY.asMatchPredicate().or(OLD_CONFIG.asMatchPredicate()))) {
      return bytes;
    }
    StreamReader.Parsed stream = StreamReader.parse(bytes);
    for (Value.EnumConstant constant : stream.all(Value.EnumConstant.class)) {
      if (STRATEGY.matcher(constant.type.name).matches()
          && !constant.name.toString().startsWith(UNCOMMITTED)) {
        constant.name = new Value.Text(UNCOMMITTED + constant.name);
      }
    }
    for (Value.Instance instance : stream.all(Value.Instance.class)) {
      for (Value.ClassData data : instance.data) {
        Map<String, Value> fields = data.fields;
        if (fields != null && OLD_CONFIG.matcher(data.type.name).matches()) {
          flagsToClear.forEach(flag -> fields.replace(flag, new Value.Primitive(new byte[1])));
        }
      }
    }
    return StreamWriter.bytesOf(stream.root(), type -> {});
  }
}
