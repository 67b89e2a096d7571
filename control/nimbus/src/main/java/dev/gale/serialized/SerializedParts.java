package dev.gale.serialized;

import dev.gale.plan.SerializedClasses;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** The Java objects in a topology: its spouts, bolts, custom groupings and worker hooks. */
public final class SerializedParts {
  private static final Pattern HOLDS_GRAPH =
      Pattern.compile("(org\\.apache\\.)?storm\\..*\\.(SubtopologyBolt|ProcessorBoltDelegate)");

  private SerializedParts() {}

  /** The names of the classes in them, as they were written. */
  public static List<String> classesIn(StormTopology topology) {
    List<String> names = new ArrayList<>();
    changeInPlace(
        topology,
        bytes -> {
          SerializedClasses.in(bytes).forEach(type -> names.add(type.name()));
          return bytes;
        });
    return names.stream().distinct().toList();
  }

  /** Those of one component, less the other bolts' that Trident and Streams put in each. */
  public static List<String> ownClassesIn(byte[] component) {
    StreamReader.Parsed stream = StreamReader.parse(component);
    for (Value.Instance instance : stream.all(Value.Instance.class)) {
      for (Value.ClassData data : instance.data) {
        Map<String, Value> fields = data.fields;
        if (fields != null && HOLDS_GRAPH.matcher(data.type.name).matches()) {
          fields.replaceAll(
              (name, value) -> name.matches("_?(graph|batchGroups)") ? Value.Null.NULL : value);
        }
      }
    }
    List<String> names = new ArrayList<>();
    var unused = StreamWriter.bytesOf(stream.root(), type -> names.add(type.name));
    return names;
  }

  /** Returns a copy. */
  static StormTopology changed(StormTopology original, UnaryOperator<byte[]> change) {
    StormTopology topology = original.deepCopy();
    changeInPlace(topology, change);
    return topology;
  }

  private static void changeInPlace(StormTopology topology, UnaryOperator<byte[]> change) {
    topology
        .get_spouts()
        .values()
        .forEach(spout -> change(spout.get_spout_object(), spout.get_common(), change));
    topology
        .get_bolts()
        .values()
        .forEach(bolt -> change(bolt.get_bolt_object(), bolt.get_common(), change));
    if (topology.is_set_worker_hooks()) {
      topology
          .get_worker_hooks()
          .replaceAll(hook -> ByteBuffer.wrap(change.apply(Utils.toByteArray(hook.duplicate()))));
    }
  }

  private static void change(
      ComponentObject component, ComponentCommon common, UnaryOperator<byte[]> change) {
    if (component.is_set_serialized_java()) {
      component.set_serialized_java(change.apply(component.get_serialized_java()));
    }
    for (Grouping grouping : common.get_inputs().values()) {
      if (grouping.is_set_custom_serialized()) {
        grouping.set_custom_serialized(change.apply(grouping.get_custom_serialized()));
      }
    }
  }
}
