package dev.gale.runtime.executor;

import java.util.List;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.task.TopologyContext;

/**
 * One spout or bolt object.
 *
 * @param offset its place among its executor's tasks
 * @param hooks the context's own list, which user code may add to
 */
record Task(int id, int offset, Object component, TopologyContext context, List<ITaskHook> hooks) {

  boolean hasHooks() {
    return !hooks.isEmpty();
  }
}
