package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.Restore;
import dev.gale.config.GaleKeys;
import dev.gale.nimbus.topologies.LastRun;
import dev.gale.plan.Plan;
import dev.gale.plan.StateLayout;
import dev.gale.store.StorageCalls;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.shade.com.google.common.collect.Sets;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a submit that names no savepoint starts from on a cluster. The last run's spouts
 * were acked for the state that it left, and will not send those tuples again, so that state is
 * never dropped unless the user says so.
 *
 * @param dropped the components that the user wants to start empty
 */
record Resumption(Cluster cluster, Plan plan, Set<String> dropped) {
  /** Empty if there is nothing to go on from. Throws {@link RefusedException} if in doubt. */
  Optional<Restore> decide() {
    Optional<LastRun> last = lastRun(cluster, plan.name());
    if (last.isEmpty()) {
      if (!plan.state().managed().isEmpty() && !cluster.savedStates().isVisible()) {
        throw refusal(
            "The checkpoints cannot be seen from here, so it is not known whether a run of this name left state.",
            null);
      }
      Optional<String> unknown =
          plan.state().managed().isEmpty()
              ? Optional.empty()
              : cluster.savedStates().latestIn(plan.checkpointFolder());
      if (unknown.isPresent()) {
        throw refusal(
            "A run of this name left state, but this cluster has no record that it was the last one.",
            unknown.get());
      }
      return Optional.empty();
    }
    if (!last.get().owner().equals(LastRun.ownerOf(plan.submission()))) {
      throw refusal("The last run of this name belonged to " + last.get().owner() + ".", null);
    }
    return stateOf(last.get()).map(this::checked);
  }

  static Optional<LastRun> lastRun(Cluster cluster, String name) {
    return StorageCalls.get("look up the last run", () -> LastRun.of(cluster.storage(), name));
  }

  private Optional<Restore> stateOf(LastRun last) {
    SavedStates.Left left =
        cluster
            .savedStates()
            .leftIn(last.folder())
            .orElseThrow(
                () ->
                    refusal(
                        "The last run of this name kept its state in %s, which is gone or cannot be seen from here."
                            .formatted(last.folder()),
                        null));
    if (left.newer().isPresent()) {
      throw refusal(
          "The last run of this name on this cluster left %s, but another job has since left %s."
              .formatted(left.checkpoint().orElseThrow(), left.newer().get()),
          left.checkpoint().orElseThrow());
    }
    // A job with no checkpoint has acked nothing.
    return left.checkpoint()
        .map(path -> new Restore(path, Set.of()))
        .or(() -> Optional.ofNullable(last.start()));
  }

  private Restore checked(Restore state) {
    StateLayout saved;
    try {
      saved = StateLayout.fromJson(cluster.savedStates().layoutOf(state.path()));
    } catch (ClusterException | RefusedException e) {
      throw refusal("The state of its last run cannot be used. " + e.getMessage(), null);
    }
    Set<String> without = Sets.union(state.dropped(), dropped);
    StateLayout next = StateLayout.of(plan);
    try {
      saved.checkSuccessor(next, without);
    } catch (RefusedException e) {
      throw refusal("Its last run left state. " + e.getMessage(), null);
    }
    List<String> gone =
        saved.spouts().stream()
            .filter(spout -> !next.spouts().contains(spout) && !without.contains(spout))
            .toList();
    if (!gone.isEmpty() && !without.containsAll(saved.bolts().keySet())) {
      throw refusal(
          "Its last run left state that holds the tuples of %s, which it no longer has, so another spout might send them again."
              .formatted(String.join(" and ", gone)),
          state.path());
    }
    return new Restore(state.path(), without);
  }

  /** {@code path} is the state that the user probably means, if that is known. */
  private static RefusedException refusal(String doubt, @Nullable String path) {
    return new RefusedException(
        "%s To go on from saved state, submit it with --from-savepoint %s. To start without any, submit it with --start-empty (for Storm's own client, -c %s=true)."
            .formatted(doubt, path == null ? "PATH" : "'" + path + "'", GaleKeys.START_EMPTY));
  }
}
