package dev.gale.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.store.Document;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * What saved state means: whose it is, and how tuples found their way to it. Each checkpoint holds
 * one, so every later release must be able to read it.
 *
 * @param spouts they may have stored a position
 */
public record StateLayout(String id, String name, Map<String, Part> bolts, List<String> spouts) {
  /**
   * One stateful bolt. The maps are by input stream.
   *
   * @param storedFields empty unless it stores tuples, or their senders
   */
  public record Part(int tasks, Map<String, String> groupings, Map<String, String> storedFields) {}

  /** Any task may write any record, so its inputs do not matter. No input has such a name. */
  private static final Map<String, String> KAFKA_RECORDS = Map.of("records for Kafka", "");

  public static StateLayout of(Plan plan) {
    Map<String, Part> bolts = new TreeMap<>();
    plan.state().managed().forEach(component -> bolts.put(component, partOf(plan, component)));
    List<String> spouts =
        plan.executors().stream()
            .filter(PlannedExecutor::isSpout)
            .map(PlannedExecutor::component)
            .distinct()
            .toList();
    return new StateLayout(plan.id(), plan.name(), bolts, spouts);
  }

  private static Part partOf(Plan plan, String component) {
    int tasks = Collections.frequency(plan.taskToComponent().values(), component);
    if (plan.state().kafkaWriters().contains(component)) {
      return new Part(tasks, Map.of(), KAFKA_RECORDS);
    }
    StormTopology topology = plan.submission().topology();
    Bolt bolt = Objects.requireNonNull(topology.get_bolts().get(component));
    boolean isWindowed = isWindowed(bolt);
    Map<String, String> groupings = new TreeMap<>();
    Map<String, String> storedFields = new TreeMap<>();
    bolt.get_common()
        .get_inputs()
        .forEach(
            (source, grouping) -> {
              if (!source.get_streamId().equals(CheckpointSpout.CHECKPOINT_STREAM_ID)) {
                String input = source.get_componentId() + "/" + source.get_streamId();
                groupings.put(input, describe(grouping));
                if (isWindowed) {
                  var streams =
                      Utils.getComponentCommon(plan.systemTopology(), source.get_componentId())
                          .get_streams();
                  storedFields.put(
                      input,
                      String.join(
                          ", ",
                          Objects.requireNonNull(streams.get(source.get_streamId()))
                              .get_output_fields()));
                }
              }
            });
    return new Part(tasks, groupings, storedFields);
  }

  static boolean isWindowed(Bolt bolt) {
    return SerializedClasses.holds(
        StatePlan.serializedFormOf(bolt), WindowedBoltExecutor.class.getName());
  }

  private static String describe(Grouping grouping) {
    return switch (grouping.getSetField()) {
      case FIELDS ->
          grouping.get_fields().isEmpty()
              ? "global"
              : "by " + String.join(" and ", grouping.get_fields());
      case CUSTOM_SERIALIZED ->
          "by " + SerializedClasses.outermostIn(grouping.get_custom_serialized());
      case CUSTOM_OBJECT -> "by " + grouping.get_custom_object().get_full_class_name();
      case ALL -> "all";
      case DIRECT -> "direct";
      case SHUFFLE, LOCAL_OR_SHUFFLE, NONE -> "shuffle";
    };
  }

  /**
   * Throws {@link RefusedException} if {@code next} would orphan or misroute state that is not
   * dropped.
   */
  public void checkSuccessor(StateLayout next, Set<String> dropped) {
    for (String component : dropped) {
      if (!bolts.containsKey(component) && !spouts.contains(component)) {
        throw new RefusedException(
            "--drop-state names '%s', which has no saved state. These may have: %s."
                .formatted(
                    component,
                    String.join(
                        ", ", Stream.concat(bolts.keySet().stream(), spouts.stream()).toList())));
      }
    }
    Map<String, String> conflicts = conflictsWith(next);
    conflicts.keySet().removeAll(dropped);
    if (!conflicts.isEmpty()) {
      throw new RefusedException(
          explain(conflicts)
              + "Undo that change, or start without the state with --drop-state "
              + String.join(",", conflicts.keySet())
              + ".");
    }
  }

  /** What would go wrong with whose state. */
  public Map<String, String> conflictsWith(StateLayout next) {
    Map<String, String> conflicts = new TreeMap<>();
    bolts.forEach(
        (component, part) ->
            conflict(part, next.bolts.get(component))
                .ifPresent(why -> conflicts.put(component, why)));
    return conflicts;
  }

  public static String explain(Map<String, String> conflicts) {
    StringBuilder reasons = new StringBuilder();
    conflicts.forEach(
        (component, why) ->
            reasons.append("The state of '%s' would be %s. ".formatted(component, why)));
    return reasons.toString();
  }

  private static Optional<String> conflict(Part before, @Nullable Part after) {
    if (after == null) {
      return Optional.of("orphaned, as no bolt of that name has managed state now");
    }
    if (before.storedFields.equals(KAFKA_RECORDS) != after.storedFields.equals(KAFKA_RECORDS)) {
      return Optional.of("orphaned, as a KafkaBolt and a stateful bolt cannot read each other's");
    }
    if (before.tasks != after.tasks) {
      return Optional.of(
          "misrouted, as it had %d tasks and would have %d (setNumTasks fixes their number, whatever the executors)"
              .formatted(before.tasks, after.tasks));
    }
    for (Map.Entry<String, String> input : before.storedFields.entrySet()) {
      if (!input.getValue().equals(after.storedFields.get(input.getKey()))) {
        return Optional.of(
            "misread, as its windows hold tuples of %s with the fields %s, and that input has changed"
                .formatted(input.getKey(), input.getValue()));
      }
    }
    boolean isRegrouped =
        Collections.disjoint(before.groupings.values(), after.groupings.values())
            || before.groupings.entrySet().stream()
                .anyMatch(
                    input ->
                        !input
                            .getValue()
                            .equals(
                                after.groupings.getOrDefault(input.getKey(), input.getValue())));
    return isRegrouped && before.tasks > 1 && !before.groupings.isEmpty()
        ? Optional.of(
            "misrouted, as its inputs were grouped %s and would be %s"
                .formatted(before.groupings, after.groupings))
        : Optional.empty();
  }

  public String toJson() {
    Map<String, Object> parts = new TreeMap<>();
    bolts.forEach(
        (component, part) ->
            parts.put(
                component,
                Map.of(
                    "tasks",
                    part.tasks,
                    "groupings",
                    part.groupings,
                    "storedFields",
                    part.storedFields)));
    return new String(
        Document.encode(Map.of("id", id, "name", name, "bolts", parts, "spouts", spouts)), UTF_8);
  }

  public static StateLayout fromJson(String json) {
    Document stored = Document.decode("The savepoint", json.getBytes(UTF_8));
    return new StateLayout(
        stored.text("id"),
        stored.text("name"),
        stored.entries("bolts", (bolts, component) -> partIn(bolts.child(component))),
        stored.texts("spouts"));
  }

  private static Part partIn(Document stored) {
    return new Part(
        (int) stored.number("tasks"),
        stored.entries("groupings", Document::text),
        stored.entries("storedFields", Document::text));
  }
}
