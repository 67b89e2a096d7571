package dev.gale.runtime.routing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.tuple.Fields;

/** Picks one subscriber's tasks for a tuple. Called under the outbox's lock. */
abstract class Grouper {

  /** The result may be shared, and must not be changed. */
  abstract Target[] choose(int sourceTask, List<Object> values);

  /** The same tasks every time. */
  static final class Fixed extends Grouper {
    final Target[] targets;

    Fixed(List<Target> targets) {
      this.targets = targets.toArray(Target[]::new);
    }

    @Override
    Target[] choose(int sourceTask, List<Object> values) {
      return targets;
    }
  }

  /** The user's grouping, or one of Storm's own. */
  static final class Custom extends Grouper {
    private final CustomStreamGrouping grouping;
    private final Map<Integer, Target> targetByTask;

    Custom(CustomStreamGrouping grouping, Map<Integer, Target> targetByTask) {
      this.grouping = grouping;
      this.targetByTask = targetByTask;
    }

    @Override
    Target[] choose(int sourceTask, List<Object> values) {
      List<Integer> tasks = grouping.chooseTasks(sourceTask, values);
      if (tasks.size() == 1) {
        return target(tasks.get(0)).alone;
      }
      Target[] chosen = new Target[tasks.size()];
      Arrays.setAll(chosen, i -> target(tasks.get(i)));
      return chosen;
    }

    private Target target(Integer task) {
      Target target = targetByTask.get(task);
      if (target == null) {
        throw new IllegalArgumentException(
            "A custom grouping chose task %d, which is not one of its targets. It must return task ids, not indexes."
                .formatted(task));
      }
      return target;
    }
  }

  /** Storm's choice for a fields grouping, without building a list and an array for each tuple. */
  static final class ByFields extends Grouper {
    private final int[] positions;
    private final Target[] targets;

    ByFields(Fields schema, List<String> fields, List<Target> inTaskOrder) {
      positions = fields.stream().mapToInt(schema::fieldIndex).toArray();
      targets = inTaskOrder.toArray(Target[]::new);
    }

    @Override
    Target[] choose(int sourceTask, List<Object> values) {
      int hash = 1;
      for (int position : positions) {
        hash = 31 * hash + deepHash(values.get(position));
      }
      return targets[Math.floorMod(hash, targets.length)].alone;
    }

    /** What {@link Arrays#deepHashCode} makes of one element. */
    private static int deepHash(Object value) {
      if (value == null) {
        return 0;
      }
      return value.getClass().isArray()
          ? Arrays.deepHashCode(new Object[] {value}) - 31
          : value.hashCode();
    }
  }
}
