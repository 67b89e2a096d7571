package dev.gale.runtime.routing;

import dev.gale.runtime.stats.StreamCounters;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One output stream of an executor, and who takes it. Use it under the outbox's lock. */
public final class Route {
  public static final Target[] NOBODY = {};

  private final int stream;
  private final String name;
  private final StreamCounters counts;
  private final Grouper[] groupers;

  /** Short cuts for the commonest streams: their one grouper, and its targets if they are fixed. */
  private final @Nullable Grouper only;

  private final Target @Nullable [] fixed;

  private final Map<Integer, Target> directTargets;
  private final boolean isDirect;
  private final Set<Integer> groupedTasks;

  Route(
      int stream,
      String name,
      StreamCounters counts,
      List<Grouper> groupers,
      Map<Integer, Target> directTargets,
      Set<Integer> groupedTasks) {
    this.stream = stream;
    this.name = name;
    this.counts = counts;
    this.groupers = groupers.toArray(Grouper[]::new);
    this.directTargets = directTargets;
    this.groupedTasks = groupedTasks;
    isDirect = !directTargets.isEmpty();
    only = groupers.size() == 1 && !isDirect ? groupers.get(0) : null;
    fixed = only instanceof Grouper.Fixed same ? same.targets : null;
  }

  public int stream() {
    return stream;
  }

  public StreamCounters counts() {
    return counts;
  }

  /** Where a plain emit goes. */
  public Target[] choose(int sourceTask, List<Object> values) {
    if (fixed != null) {
      return counted(fixed);
    }
    return counted(only != null ? only.choose(sourceTask, values) : gather(sourceTask, values));
  }

  private Target[] gather(int sourceTask, List<Object> values) {
    if (isDirect) {
      throw new IllegalArgumentException("Cannot do regular emit to direct stream " + name);
    }
    Target[] all = new Target[groupers.length];
    int count = 0;
    for (Grouper grouper : groupers) {
      Target[] chosen = grouper.choose(sourceTask, values);
      if (chosen.length != 1) {
        all = Arrays.copyOf(all, all.length + chosen.length - 1);
      }
      for (Target target : chosen) {
        all[count++] = target;
      }
    }
    return all;
  }

  /** The task, if it subscribes. */
  public Target[] chooseDirect(int task) {
    Target target = directTargets.get(task);
    if (target != null) {
      return counted(target.alone);
    }
    if (!isDirect && groupedTasks.isEmpty()) {
      // The type of exception that Storm happens to throw.
      throw new NullPointerException("Cannot emitDirect to stream " + name + ": no bolt takes it");
    }
    if (groupedTasks.contains(task)) {
      throw new IllegalArgumentException(
          "Cannot emitDirect to a task expecting a regular grouping: task %d, stream %s"
              .formatted(task, name));
    }
    return counted(NOBODY);
  }

  private Target[] counted(Target[] chosen) {
    counts.emitted++;
    counts.transferred += chosen.length;
    return chosen;
  }
}
