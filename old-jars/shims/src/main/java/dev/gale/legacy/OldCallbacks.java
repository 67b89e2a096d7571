package dev.gale.legacy;

import java.util.List;
import java.util.Map;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.windowing.WindowLifecycleListener;

/** Bridges to the user's callbacks that today's Storm would silently skip. */
public final class OldCallbacks {
  private OldCallbacks() {}

  /** The old form of {@link IWorkerHook}. */
  public interface Hook {
    void start(Map<String, Object> conf, WorkerTopologyContext context);
  }

  /** The old form of {@link WindowLifecycleListener}. */
  public interface WindowListener {
    void onActivation(List<?> events, List<?> added, List<?> expired);
  }

  /** The old form of {@link LoadAwareCustomStreamGrouping}. */
  public interface LoadTaking {
    List<Integer> chooseTasks(int task, List<Object> values, LoadMapping load);
  }

  @Bridges(in = IWorkerHook.class, until = "2.7.0")
  public static void start(Hook hook, Map<String, Object> conf, WorkerUserContext context) {
    hook.start(conf, context);
  }

  @Bridges(in = WindowLifecycleListener.class, until = "1.x")
  public static void onActivation(
      WindowListener listener, List<?> events, List<?> added, List<?> expired, Long time) {
    listener.onActivation(events, added, expired);
  }

  /** The load reaches it through {@link #passLoad}. */
  @Bridges(in = LoadAwareCustomStreamGrouping.class, until = "1.x")
  public static void refreshLoad(LoadTaking grouping, LoadMapping load) {}

  @Filters(in = GrouperFactory.class, resultOf = "javaDeserialize")
  public static Object passLoad(Object grouping) {
    return grouping instanceof LoadTaking
        ? new LoadPassing((CustomStreamGrouping) grouping)
        : grouping;
  }

  private static final class LoadPassing implements LoadAwareCustomStreamGrouping {
    private final CustomStreamGrouping grouping;
    private transient volatile LoadMapping load = new LoadMapping();

    LoadPassing(CustomStreamGrouping grouping) {
      this.grouping = grouping;
    }

    @Override
    public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
      grouping.prepare(context, stream, tasks);
    }

    @Override
    public void refreshLoad(LoadMapping latest) {
      load = latest;
    }

    @Override
    public List<Integer> chooseTasks(int task, List<Object> values) {
      return ((LoadTaking) grouping).chooseTasks(task, values, load);
    }
  }
}
