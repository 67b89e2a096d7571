package dev.gale.runtime.routing;

import dev.gale.runtime.stats.StreamTally;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One output stream of an executor, and who takes it. */
public final class Route {
  final int stream;
  private final String name;
  private final StreamTally tally;
  private final Grouper[] groupers;
  private final Set<Integer> directTasks;
  private final Set<Integer> groupedTasks;

  Route(
      int stream,
      String name,
      StreamTally tally,
      List<Grouper> groupers,
      Set<Integer> directTasks,
      Set<Integer> groupedTasks) {
    this.stream = stream;
    this.name = name;
    this.tally = tally;
    this.groupers = groupers.toArray(Grouper[]::new);
    this.directTasks = directTasks;
    this.groupedTasks = groupedTasks;
  }

  public int stream() {
    return stream;
  }

  public String name() {
    return name;
  }

  public StreamTally tally() {
    return tally;
  }

  /** The tasks that a plain emit goes to, in a list that the user may keep. */
  public List<Integer> choose(int sourceTask, List<Object> values) {
    if (!directTasks.isEmpty()) {
      throw new IllegalArgumentException("Cannot do regular emit to direct stream " + name);
    }
    ArrayList<Integer> chosen = new ArrayList<>(groupers.length);
    for (Grouper grouper : groupers) {
      grouper.choose(sourceTask, values, chosen);
    }
    return counted(chosen);
  }

  /** The task, if it subscribes. */
  public List<Integer> chooseDirect(int task) {
    if (directTasks.isEmpty() && groupedTasks.isEmpty()) {
      // The type of exception that Storm happens to throw.
      throw new NullPointerException("Cannot emitDirect to stream " + name + ": no bolt takes it");
    }
    if (groupedTasks.contains(task)) {
      throw new IllegalArgumentException(
          "Cannot emitDirect to a task expecting a regular grouping: task %d, stream %s"
              .formatted(task, name));
    }
    ArrayList<Integer> chosen = new ArrayList<>(1);
    if (directTasks.contains(task)) {
      chosen.add(task);
    }
    return counted(chosen);
  }

  private List<Integer> counted(List<Integer> chosen) {
    tally.emitted++;
    tally.transferred += chosen.size();
    return chosen;
  }
}
