package dev.gale.runtime.routing;

import java.util.Arrays;
import java.util.List;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.tuple.Fields;

/** Picks one subscriber's tasks for a tuple. Called under the outbox's lock. */
abstract class Grouper {

  abstract void choose(int sourceTask, List<Object> values, List<Integer> chosen);

  /** Any of Storm's own groupers, or the user's. */
  static final class Storms extends Grouper {
    final LoadAwareCustomStreamGrouping grouping;

    Storms(LoadAwareCustomStreamGrouping grouping) {
      this.grouping = grouping;
    }

    @Override
    void choose(int sourceTask, List<Object> values, List<Integer> chosen) {
      List<Integer> tasks = grouping.chooseTasks(sourceTask, values);
      for (int i = 0, count = tasks.size(); i < count; i++) {
        chosen.add(tasks.get(i));
      }
    }
  }

  /** Storm's choice for a fields grouping, without building a list and an array for each tuple. */
  static final class ByFields extends Grouper {
    private final int[] positions;
    private final Integer[] tasks;

    ByFields(Fields schema, List<String> fields, List<Integer> sortedTasks) {
      positions = fields.stream().mapToInt(schema::fieldIndex).toArray();
      tasks = sortedTasks.toArray(Integer[]::new);
    }

    @Override
    void choose(int sourceTask, List<Object> values, List<Integer> chosen) {
      int hash = 1;
      for (int position : positions) {
        hash = 31 * hash + deepHash(values.get(position));
      }
      chosen.add(tasks[Math.floorMod(hash, tasks.length)]);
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
