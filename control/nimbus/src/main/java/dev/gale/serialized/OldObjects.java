package dev.gale.serialized;

import static java.util.stream.Collectors.groupingBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.config.OldSettings;
import dev.gale.plan.SerializedClasses;
import dev.gale.serialized.Value.ClassData;
import dev.gale.serialized.Value.ClassDescriptor;
import dev.gale.serialized.Value.Field;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/**
 * Rewrites what another version of Storm has serialized, so that Gale's reads it whole. Java itself
 * would refuse it, or leave each renamed field empty. A change that is not known is refused.
 */
public final class OldObjects {
  private static final String STORM = "org.apache.storm.";
  private static final String SHADE = STORM + "shade.";

  /** Its classes write their own bytes, whatever their fields are. */
  private static final Pattern THRIFT =
      Pattern.compile("org\\.apache\\.storm\\.(generated|thrift)\\..*");

  /** Where Storm 0.x had the libraries whose objects are in its spouts and bolts. */
  private static final Map<String, String> OLD_LIBRARIES =
      Map.of(
          "org.apache.thrift7.", STORM + "thrift.",
          "org.apache.storm.guava.", SHADE + "com.google.common.",
          "org.jgrapht.", SHADE + "org.jgrapht.");

  private static final String OLD_TIMESTAMP_FIELD = "topology.bolts.tuple.timestamp.field.name";

  private final boolean isFromBacktype;

  /** What cannot be read, unless it turns out to have been in a dropped field only. */
  private final Map<ClassDescriptor, String> obstacles = new HashMap<>();

  private OldObjects(boolean isFromBacktype) {
    this.isFromBacktype = isFromBacktype;
  }

  /** Returns a copy. It throws {@link RefusedException} with the class and the field at fault. */
  public static StormTopology translated(StormTopology topology) {
    topology
        .get_bolts()
        .forEach(
            (id, bolt) -> {
              if (String.valueOf(bolt.get_common().get_json_conf()).contains(OLD_TIMESTAMP_FIELD)) {
                throw refusal("'%s' takes its event time as only Storm 1.0 did".formatted(id));
              }
            });
    boolean isFromBacktype = isFromBacktype(topology);
    boolean isRecent =
        StormVersion.parse(String.valueOf(topology.get_storm_version()))
            .filter(version -> !version.isBefore(2, 6))
            .isPresent();
    return SerializedParts.changed(
        topology,
        bytes -> isRecent && fits(bytes) ? bytes : new OldObjects(isFromBacktype).translate(bytes));
  }

  /** Since 2.6, a class of Storm's that has kept its number has kept its fields too. */
  private static boolean fits(byte[] bytes) {
    return !SerializedClasses.outermostIn(bytes).isEmpty()
        && SerializedClasses.ofStormIn(bytes).stream()
            .allMatch(
                used ->
                    todays(used.name())
                        .map(today -> today.getSerialVersionUID() == used.serialVersionUid())
                        .orElse(!used.name().startsWith(SHADE)));
  }

  /** Empty for a class of the user's jar, such as a connector, where that is not loaded. */
  private static Optional<ObjectStreamClass> todays(String name) {
    try {
      return Optional.of(
          ObjectStreamClass.lookupAny(Class.forName(name, false, Utils.class.getClassLoader())));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }

  /** A topology of Storm 0.x does not say its version. */
  public static boolean isFromBacktype(StormTopology topology) {
    return !topology.is_set_storm_version()
        && SerializedParts.classesIn(topology).stream()
            .anyMatch(name -> !OldSettings.inNewPackage(name).equals(name));
  }

  private byte[] translate(byte[] bytes) {
    StreamReader.Parsed stream = StreamReader.parse(bytes);
    NewerGraphs.replaceIn(stream);
    Map<ClassDescriptor, List<ClassData>> dataByType =
        stream.all(Value.Instance.class).stream()
            .flatMap(instance -> instance.data.stream())
            .collect(groupingBy(data -> data.type));
    for (ClassDescriptor type : stream.all(ClassDescriptor.class)) {
      type.name = newName(type.name);
      if (type.proxyInterfaces != null) {
        type.proxyInterfaces.replaceAll(this::newName);
      } else if (type.name.startsWith(STORM)) {
        fit(type, dataByType.getOrDefault(type, List.of()));
      }
    }
    return StreamWriter.bytesOf(
        stream.root(),
        type -> {
          if (obstacles.containsKey(type)) {
            throw refusal(obstacles.get(type));
          }
        });
  }

  private String newName(String name) {
    if (!isFromBacktype) {
      return name;
    }
    int start = name.startsWith("[") ? name.indexOf('L') + 1 : 0;
    String element = OldSettings.inNewPackage(name.substring(start));
    for (Map.Entry<String, String> move : OLD_LIBRARIES.entrySet()) {
      if (element.startsWith(move.getKey())) {
        element = move.getValue() + element.substring(move.getKey().length());
      }
    }
    return name.substring(0, start) + element;
  }

  private void fit(ClassDescriptor type, List<ClassData> instances) {
    ObjectStreamClass today = todays(type.name).orElse(null);
    if (today == null) {
      if (type.name.startsWith(SHADE) || type.name.startsWith(STORM + "clojure.")) {
        obstacles.put(type, "It holds a " + type.name + ", which Gale's Storm does not have");
      }
      return;
    }
    if (type.name.startsWith(SHADE)) {
      // A library says by this number which of its own old objects it reads.
      if (type.serialVersionUid != today.getSerialVersionUID()) {
        obstacles.put(type, "It holds a " + type.name + " of a version that Gale's cannot read");
      }
      return;
    }
    type.serialVersionUid = today.getSerialVersionUID();
    if (!THRIFT.matcher(type.name).matches()) {
      fitFields(type, today, instances);
    }
  }

  private void fitFields(ClassDescriptor type, ObjectStreamClass today, List<ClassData> instances) {
    ChangedFields changes = new ChangedFields(type.name);
    Map<String, Field> oldByPlainName = new HashMap<>();
    for (Field old : type.fields) {
      changes.successorOf(old.name()).ifPresent(name -> oldByPlainName.put(name, old));
    }
    List<Field> fields = new ArrayList<>();
    Map<String, String> oldNames = new HashMap<>();
    for (ObjectStreamField field : today.getFields()) {
      Field old = oldByPlainName.remove(ChangedFields.plain(field.getName()));
      Value.Text signature = field.isPrimitive() ? null : new Value.Text(field.getTypeString());
      fields.add(new Field(field.getTypeCode(), field.getName(), signature));
      if (old != null
          && (field.isPrimitive() ? old.code() == field.getTypeCode() : old.signature() != null)) {
        oldNames.put(field.getName(), old.name());
      } else if (old != null
          || (!changes.mayStartEmpty(field.getName()) && changes.freshInstance().isEmpty())) {
        noteUnknown(type, field.getName(), instances);
      }
    }
    oldByPlainName.values().forEach(old -> noteUnknown(type, old.name(), instances));
    type.fields = fields;
    for (ClassData data : instances) {
      Map<String, Value> old = data.fields;
      if (old != null) {
        Map<String, Value> values = startingValues(fields, changes);
        oldNames.forEach((name, oldName) -> values.put(name, old.get(oldName)));
        data.fields = values;
      }
    }
  }

  private void noteUnknown(ClassDescriptor type, String field, List<ClassData> instances) {
    if (!instances.isEmpty()) {
      obstacles.put(
          type, "It holds a %s, whose field '%s' has changed since".formatted(type.name, field));
    }
  }

  private static Map<String, Value> startingValues(List<Field> fields, ChangedFields changes) {
    Optional<Value> fresh =
        changes
            .freshInstance()
            .map(object -> StreamReader.parse(Utils.javaSerialize(object)).root());
    if (fresh.orElse(null) instanceof Value.Instance instance) {
      return Objects.requireNonNull(instance.data.get(instance.data.size() - 1).fields);
    }
    Map<String, Value> zeros = new HashMap<>();
    for (Field field : fields) {
      Integer size = StreamReader.SIZES.get(field.code());
      zeros.put(field.name(), size == null ? Value.Null.NULL : new Value.Primitive(new byte[size]));
    }
    return zeros;
  }

  static RefusedException refusal(String problem) {
    return new RefusedException(
        problem + ". Submit it with `gale jar`, which runs its main with Gale's own storm-client.");
  }
}
