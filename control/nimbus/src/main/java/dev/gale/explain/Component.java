package dev.gale.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.SerializedClasses;
import java.io.ObjectStreamConstants;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.Utils;

/**
 * A spout or bolt, as far as can be told without running its code.
 *
 * @param classes those of the objects in it, the outermost first
 * @param serialized its Java-serialized form, a character for each byte
 */
public record Component(
    String id,
    boolean isSpout,
    List<PlannedExecutor> executors,
    List<Input> inputs,
    List<String> classes,
    String serialized) {
  private static final char STRING = (char) ObjectStreamConstants.TC_STRING;

  public record Input(String from, String stream, String grouping) {
    /** Leaves out the default stream. */
    public String label() {
      return stream.equals(Utils.DEFAULT_STREAM_ID) ? grouping : stream + ", " + grouping;
    }
  }

  /** The user's own, in topological order. */
  public static List<Component> allOf(Plan plan) {
    return plan.flowOrder().stream()
        .filter(id -> !Utils.isSystemId(id))
        .map(id -> of(plan, id))
        .toList();
  }

  private static Component of(Plan plan, String id) {
    StormTopology topology = plan.submission().topology();
    var spout = topology.get_spouts().get(id);
    ComponentObject object =
        spout != null
            ? spout.get_spout_object()
            : Objects.requireNonNull(topology.get_bolts().get(id)).get_bolt_object();
    List<Input> inputs =
        Utils.getComponentCommon(topology, id).get_inputs().entrySet().stream()
            .filter(
                input ->
                    plan.state().managed().isEmpty()
                        || !input
                            .getKey()
                            .get_streamId()
                            .equals(CheckpointSpout.CHECKPOINT_STREAM_ID))
            .map(input -> input(input.getKey(), input.getValue()))
            .sorted(Comparator.comparing(Input::toString))
            .toList();
    byte[] bytes = object.is_set_serialized_java() ? object.get_serialized_java() : new byte[0];
    List<String> classes =
        switch (object.getSetField()) {
          case SERIALIZED_JAVA ->
              SerializedClasses.in(bytes).stream().map(type -> type.name()).toList();
          case JAVA_OBJECT -> List.of(object.get_java_object().get_full_class_name());
          case SHELL ->
              List.of(
                  object.get_shell().get_execution_command()
                      + " "
                      + object.get_shell().get_script());
        };
    return new Component(
        id, spout != null, plan.executorsOf(id), inputs, classes, new String(bytes, ISO_8859_1));
  }

  private static Input input(GlobalStreamId source, Grouping grouping) {
    String how =
        switch (grouping.getSetField()) {
          case FIELDS ->
              grouping.get_fields().isEmpty()
                  ? "global"
                  : "by " + String.join(" and ", grouping.get_fields());
          case CUSTOM_OBJECT, CUSTOM_SERIALIZED -> "custom";
          default -> grouping.getSetField().getFieldName().replace('_', ' ');
        };
    return new Input(source.get_componentId(), source.get_streamId(), how);
  }

  int taskCount() {
    return executors.stream().mapToInt(executor -> executor.tasks().size()).sum();
  }

  /** As in "id 3" or "ids 4-5". */
  String taskIds() {
    int first = executors.get(0).firstTask();
    int last = executors.get(executors.size() - 1).lastTask();
    return first == last ? "id " + first : "ids " + first + "-" + last;
  }

  /** The first that is not one of Storm's wrappers. */
  public String mainClass() {
    return classes.stream()
        .filter(
            name ->
                !name.matches(
                    "java\\..*|org\\.apache\\.storm\\.(topology|trident|coordination|tuple|generated|shade|utils)\\..*"))
        .findFirst()
        .orElse(classes.isEmpty() ? "" : classes.get(0));
  }

  boolean holds(String classPattern) {
    return classes.stream().anyMatch(Pattern.compile(classPattern).asMatchPredicate());
  }

  /** The first of these strings or enum constants that it holds. */
  Optional<String> firstOf(String... texts) {
    return List.of(texts).stream().filter(text -> serialized.contains(encoded(text))).findFirst();
  }

  /** The string that a map has under this key, unless an earlier object has the same one. */
  Optional<String> valueOf(String key) {
    Matcher value =
        Pattern.compile(Pattern.quote(encoded(key) + STRING + '\0') + "(.)", Pattern.DOTALL)
            .matcher(serialized);
    return value.find()
        ? Optional.of(serialized.substring(value.end(), value.end() + value.group(1).charAt(0)))
        : Optional.empty();
  }

  private static String encoded(String text) {
    return "" + STRING + '\0' + (char) text.length() + text;
  }
}
