package dev.gale.compare;

import static java.util.Objects.requireNonNull;

import dev.gale.bridge.client.Comparison.Finding;
import dev.gale.compare.replay.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** Goes through every stream, every keyed input and every component's acks. */
final class Judge {
  private final StormTopology topology;
  private final Roles roles;
  private final List<List<Event>> runs;

  /** The bolts whose output depends on when a tick or a window's end came, and all after them. */
  private final Set<String> timed = new HashSet<>();

  Judge(
      StormTopology topology,
      Roles roles,
      List<Event> onStorm,
      List<Event> onStormAgain,
      List<Event> onGale) {
    this.topology = topology;
    this.roles = roles;
    runs = List.of(onStorm, onStormAgain, onGale);
    runs.forEach(this::findWorkDoneAtTicks);
    topology.get_bolts().keySet().stream()
        .filter(id -> roles.windowSecondsOf(id) > 0)
        .forEach(this::markTimed);
  }

  /** A hook hears of an execute after all that the bolt did in it. */
  private void findWorkDoneAtTicks(List<Event> events) {
    Map<Integer, Event.Kind> previous = new HashMap<>();
    for (Event event : events) {
      Event.Kind before = previous.put(event.task(), event.kind());
      if (event.kind() == Event.Kind.TICK
          && (before == Event.Kind.EMIT || before == Event.Kind.VERDICT)) {
        markTimed(event.component());
      }
    }
  }

  private void markTimed(String id) {
    if (timed.add(id)) {
      topology.get_bolts().keySet().stream()
          .filter(next -> inputsOf(next).keySet().stream().anyMatch(in -> isFrom(in, id)))
          .forEach(this::markTimed);
    }
  }

  private static boolean isFrom(GlobalStreamId input, String id) {
    return input.get_componentId().equals(id);
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (String id : new TreeSet<>(StormCommon.allComponents(topology).keySet())) {
      if (roles.notRun().containsKey(id) || isStorms(id)) {
        continue;
      }
      if (!roles.spouts().contains(id) && !roles.batchComponents().contains(id)) {
        inputsOf(id)
            .forEach((input, grouping) -> orderOf(id, input, grouping).ifPresent(findings::add));
        new TreeSet<>(Utils.getComponentCommon(topology, id).get_streams().keySet())
            .stream()
                .filter(name -> !isStorms(name))
                .forEach(name -> findings.add(valuesOf(id, name)));
      }
      verdictsOf(id).ifPresent(findings::add);
    }
    return findings;
  }

  private Finding valuesOf(String id, String stream) {
    Event.Source source = new Event.Source(id, stream);
    return new Rows(
            fieldsOf(source), select(Event.Kind.EMIT, id, source::equals), timed.contains(id))
        .compareValues(id, "values of " + stream);
  }

  private Optional<Finding> orderOf(String id, GlobalStreamId input, Grouping grouping) {
    Event.Source source = new Event.Source(input.get_componentId(), input.get_streamId());
    if (!grouping.is_set_fields() || isStorms(source.stream())) {
      return Optional.empty();
    }
    Rows rows =
        new Rows(
            fieldsOf(source),
            select(Event.Kind.EXECUTE, id, source::equals),
            timed.contains(source.component()));
    return Optional.of(
        rows.compareOrder(
            id, "order from " + source.component() + "/" + source.stream(), grouping.get_fields()));
  }

  /** Empty if it acks nothing. Trident's own tuples are as many as its batches have attempts. */
  private Optional<Finding> verdictsOf(String id) {
    List<List<Event>> verdicts = select(Event.Kind.VERDICT, id, from -> !isStorms(from.stream()));
    boolean isSpout = topology.get_spouts().containsKey(id);
    return verdicts.stream().allMatch(List::isEmpty)
        ? Optional.empty()
        : Optional.of(
            new Rows(
                    List.of("verdict", isSpout ? "message" : "source"),
                    verdicts,
                    isSpout ? !timed.isEmpty() : timed.contains(id))
                .compareValues(id, "acks and fails"));
  }

  private List<List<Event>> select(Event.Kind kind, String id, Predicate<Event.Source> source) {
    return runs.stream()
        .map(
            events ->
                events.stream()
                    .filter(it -> it.kind() == kind && it.component().equals(id))
                    .filter(it -> source.test(it.source()))
                    .toList())
        .toList();
  }

  private Map<GlobalStreamId, Grouping> inputsOf(String id) {
    return new TreeMap<>(Utils.getComponentCommon(topology, id).get_inputs());
  }

  private List<String> fieldsOf(Event.Source source) {
    ComponentCommon common = Utils.getComponentCommon(topology, source.component());
    return requireNonNull(common.get_streams().get(source.stream())).get_output_fields();
  }

  private static boolean isStorms(String name) {
    return name.matches("__.*|\\$(checkpoint.*|coord-.*|batch|commit|success|spoutcoord-.*)");
  }
}
