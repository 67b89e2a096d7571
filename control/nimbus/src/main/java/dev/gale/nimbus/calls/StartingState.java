package dev.gale.nimbus.calls;

import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Restore;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.store.Document;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The state that a topology's job has started from.
 *
 * @param path null if it started empty
 * @param stateful its bolts with managed state; null from a server too old to say
 */
public record StartingState(@Nullable String path, @Nullable List<String> stateful) {

  public static StartingState ask(Nimbus.Iface nimbus, String name) throws TException {
    Document reply = GaleCall.send(nimbus, GaleCall.Kind.STARTED_FROM, name, Map.of());
    return new StartingState(
        reply.has("path") ? reply.text("path") : null,
        reply.has("stateful") ? reply.texts("stateful") : null);
  }

  static Map<String, ?> answer(RunningTopology topology) {
    Map<String, Object> reply = new HashMap<>();
    reply.put("stateful", List.copyOf(topology.plan().state().managed()));
    topology
        .job()
        .map(job -> job.deployment().checkpointing())
        .map(Checkpointing::restore)
        .map(Restore::path)
        .ifPresent(path -> reply.put("path", path));
    return reply;
  }

  /** Says what an upgrade that led from {@code before} to this has done with the state. */
  public List<String> afterUpgradeOf(StartingState before, Collection<String> dropped) {
    List<String> had = before.stateful;
    if (had == null || stateful == null) {
      return path == null ? List.of() : List.of("It goes on from the state in " + path);
    }
    Predicate<String> isKept =
        bolt -> path != null && had.contains(bolt) && !dropped.contains(bolt);
    List<String> lines = new ArrayList<>();
    named(stateful, isKept)
        .map(bolts -> "Kept the state of %s, from %s".formatted(bolts, path))
        .or(() -> Optional.ofNullable(path).map(saved -> "Took no bolt's state from " + saved))
        .ifPresent(lines::add);
    named(dropped, component -> true)
        .ifPresent(them -> lines.add("Dropped the state of " + them + ", as --drop-state asked."));
    named(stateful, bolt -> !isKept.test(bolt) && !dropped.contains(bolt))
        .ifPresent(bolts -> lines.add("Started " + bolts + " empty, with no saved state to take."));
    if (lines.isEmpty()) {
      lines.add(
          "It has no managed state, so none was carried over. What its spouts and bolts held in memory is gone. What they keep elsewhere, as in Kafka or a state provider, is untouched.");
    }
    return lines;
  }

  private static Optional<String> named(Collection<String> components, Predicate<String> which) {
    return Optional.of(
            components.stream()
                .filter(which)
                .sorted()
                .map(id -> "'" + id + "'")
                .collect(Collectors.joining(", ")))
        .filter(names -> !names.isEmpty());
  }
}
