package dev.gale.localmode;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.RegisteredGlobalState;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether any tuple or ack of some topologies is in flight, from what {@link TrafficHook}
 * tells it. Storm counts its ackers' messages for that; Gale has none, so this follows the trees.
 * Thread-safe.
 */
public final class Traffic implements AutoCloseable {
  public static final String SPOUT_EMITTED = "spout-emitted";

  /** In a topology's config: the ids of the instances that watch it. */
  static final String WATCHERS = "testing.traffic.ids";

  /** A task or a tree, whose numbers are unique only within a topology. */
  record ScopedId(String topology, long number) {}

  private final String id;

  // A hook is called after the tuple is sent, so totals could match while an emit is not yet
  // counted.
  // Its sender's input is then still unfinished, which counting for each task shows.
  private final Map<ScopedId, Integer> backlogByTask = new HashMap<>();

  private final Map<ScopedId, Integer> unackedByTree = new HashMap<>();
  private final Set<ScopedId> failedTrees = new HashSet<>();
  private int spoutEmits;
  private int transferred;
  private int processed;
  private int outcomesTold;

  public Traffic(String id) {
    this.id = id;
    RegisteredGlobalState.setState(id, this);
  }

  public static Traffic byId(@Nullable String id) {
    if (RegisteredGlobalState.getState(id) instanceof Traffic traffic) {
      return traffic;
    }
    throw new IllegalStateException(
        "The cluster is closed or not tracked. Use LocalCluster.Builder.withTracked, or"
            + " Testing.withTrackedCluster.");
  }

  public String id() {
    return id;
  }

  /** Has this watch the topology that a LocalCluster is given with {@code conf}. */
  public void watch(Map<String, Object> conf) {
    List<String> ids = new ArrayList<>(ObjectReader.getStrings(conf.get(WATCHERS)));
    ids.add(id);
    conf.put(WATCHERS, ids);
  }

  synchronized void emitted(boolean bySpout, Collection<ScopedId> receivers) {
    spoutEmits += bySpout ? 1 : 0;
    transferred += receivers.size();
    receivers.forEach(task -> backlogByTask.merge(task, 1, Integer::sum));
  }

  synchronized void executed(ScopedId task, Collection<ScopedId> trees) {
    processed++;
    backlogByTask.merge(task, -1, Integer::sum);
    trees.forEach(tree -> unackedByTree.merge(tree, 1, Integer::sum));
  }

  synchronized void acked(Collection<ScopedId> trees) {
    trees.forEach(tree -> unackedByTree.merge(tree, -1, Integer::sum));
  }

  synchronized void failed(Collection<ScopedId> trees) {
    failedTrees.addAll(trees);
  }

  synchronized void spoutWasTold() {
    outcomesTold++;
  }

  /** Whether nothing is in flight now, and nothing happens for so long. */
  public boolean staysQuietFor(Duration length) {
    long before = events();
    if (!isQuiet()) {
      return false;
    }
    Polling.pause(length);
    return isQuiet() && events() == before;
  }

  private synchronized long events() {
    return (long) spoutEmits + transferred + processed + outcomesTold;
  }

  private synchronized boolean isQuiet() {
    if (backlogByTask.values().stream().anyMatch(backlog -> backlog != 0)) {
      return false;
    }
    long ended =
        unackedByTree.entrySet().stream()
            .filter(tree -> tree.getValue() == 0 || failedTrees.contains(tree.getKey()))
            .count();
    return outcomesTold >= ended;
  }

  /** By Storm's name for the counter. */
  public synchronized int count(String counter) {
    return switch (counter) {
      case SPOUT_EMITTED -> spoutEmits;
      case "transferred" -> transferred;
      case "processed" -> processed;
      default ->
          throw new IllegalArgumentException(
              counter + " is not spout-emitted, transferred or processed.");
    };
  }

  @Override
  public synchronized String toString() {
    return "%d emitted, %d transferred, %d processed".formatted(spoutEmits, transferred, processed);
  }

  @Override
  public void close() {
    RegisteredGlobalState.clearState(id);
  }
}
