package dev.gale.runtime.state;

import java.util.Map;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.apache.storm.state.State;
import org.apache.storm.state.StateProvider;
import org.apache.storm.task.TopologyContext;

/** What Storm's StateFactory finds in the config of a bolt with managed state. */
public final class ManagedStateProvider implements StateProvider {
  static final String TASK_STATE = TaskState.class.getName();

  @Override
  public State newState(String namespace, Map<String, Object> conf, TopologyContext context) {
    // Task ids shift when components come and go, so the name must do without.
    String prefix = context.getThisComponentId() + "-" + context.getThisTaskId();
    return ((TaskState) context.getTaskData(TASK_STATE))
        .open(StringUtils.removeStart(namespace, prefix));
  }
}
