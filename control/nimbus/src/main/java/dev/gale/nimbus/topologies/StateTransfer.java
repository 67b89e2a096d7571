package dev.gale.nimbus.topologies;

import dev.gale.bridge.state.Restore;
import dev.gale.store.Document;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.shade.com.google.common.collect.Sets;
import org.jspecify.annotations.Nullable;

/**
 * What a rebalance hands to the next job besides the plan.
 *
 * @param isUpgrade whether that job has jars of its own, and is rolled back unless all its
 *     components open
 * @param dropped the components whose state it starts without
 * @param saved the old job's state, once that is known
 * @param fallback its last checkpoint, for when {@code saved} is a savepoint that no job can start
 *     from
 */
public record StateTransfer(
    boolean isUpgrade, Set<String> dropped, @Nullable Restore saved, @Nullable Restore fallback) {
  public static final StateTransfer SAME_JARS = new StateTransfer(false, Set.of(), null, null);

  public StateTransfer withState(@Nullable Restore state, @Nullable Restore checkpoint) {
    return new StateTransfer(isUpgrade, dropped, state, checkpoint);
  }

  /** What the next job starts from. */
  public @Nullable Restore forNext() {
    return saved == null ? null : new Restore(saved.path(), Sets.union(saved.dropped(), dropped));
  }

  Map<String, Object> toFields() {
    Map<String, Object> fields =
        new HashMap<>(Map.of("isUpgrade", isUpgrade, "dropped", List.copyOf(dropped)));
    if (saved != null) {
      fields.put("saved", fieldsOf(saved));
    }
    if (fallback != null) {
      fields.put("spare", fallback.path());
    }
    return fields;
  }

  static Map<String, Object> fieldsOf(Restore restore) {
    return Map.of("path", restore.path(), "dropped", List.copyOf(restore.dropped()));
  }

  static Restore restoreIn(Document stored) {
    return new Restore(stored.text("path"), Set.copyOf(stored.texts("dropped")));
  }

  public static StateTransfer of(Document stored) {
    return new StateTransfer(
        stored.flag("isUpgrade"),
        Set.copyOf(stored.texts("dropped")),
        stored.has("saved") ? restoreIn(stored.child("saved")) : null,
        stored.has("spare") ? new Restore(stored.text("spare"), Set.of()) : null);
  }
}
