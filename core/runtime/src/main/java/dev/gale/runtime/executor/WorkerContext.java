package dev.gale.runtime.executor;

import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.metrics.TaskMetrics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Constants;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.NodeInfo;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** Builds the context objects of Storm's API for one worker. They share its maps. */
public final class WorkerContext {
  public final TaskMetrics metrics = new TaskMetrics();

  private final Plan plan;
  private final int port;
  private final String host;
  private final String codeDir;
  private final String pidDir;
  private final Map<Integer, String> taskToComponent;
  private final Map<String, List<Integer>> componentToTasks;
  private final Map<String, Map<String, Fields>> fields = new HashMap<>();
  private final List<Integer> workerTasks = new ArrayList<>();
  private final Map<String, Object> defaultResources = new HashMap<>();
  private final Map<String, Object> userResources = new ConcurrentHashMap<>();
  private final Map<Integer, NodeInfo> taskToNode = new HashMap<>();

  /** What the tasks of one executor share. */
  record ExecutorScope(
      Map<String, Object> data,
      Map<Integer, Map<Integer, Map<String, IMetric>>> metricsByIntervalAndTask,
      AtomicBoolean hasOpened) {

    ExecutorScope() {
      this(new HashMap<>(), new HashMap<>(), new AtomicBoolean());
    }
  }

  public WorkerContext(
      Plan plan,
      int worker,
      String host,
      int port,
      Path codeDir,
      Path pidDir,
      ExecutorService sharedPool) {
    this.plan = plan;
    this.host = host;
    this.codeDir = codeDir.toString();
    this.pidDir = pidDir.toString();
    this.port = port;
    taskToComponent = new HashMap<>(plan.taskToComponent());
    componentToTasks = Utils.reverseMap(plan.taskToComponent());
    defaultResources.put(WorkerTopologyContext.SHARED_EXECUTOR, sharedPool);
    StormCommon.allComponents(plan.systemTopology())
        .forEach(
            (id, component) -> {
              Map<String, Fields> byStream = new HashMap<>();
              StormCommon.getComponentCommon(component)
                  .get_streams()
                  .forEach(
                      (name, info) -> byStream.put(name, new Fields(info.get_output_fields())));
              fields.put(id, byStream);
            });
    workerTasks.add((int) Constants.SYSTEM_TASK_ID);
    for (PlannedExecutor executor : plan.numberedExecutors()) {
      // Workers are not told where their peers run, so all count as being on this host, each with a
      // port of its own.
      NodeInfo node = new NodeInfo(host, Set.of((long) port - worker + executor.worker()));
      executor.tasks().forEach(task -> taskToNode.put(task, node));
      if (executor.worker() == worker) {
        workerTasks.addAll(executor.tasks());
      }
    }
  }

  public String host() {
    return host;
  }

  public int port() {
    return port;
  }

  /** For worker hooks, tuples and groupings: it knows the system topology. */
  public WorkerUserContext forWorker() {
    return new WorkerUserContext(
        plan.systemTopology(),
        plan.submission().conf(),
        taskToComponent,
        componentToTasks,
        fields,
        plan.id(),
        codeDir,
        pidDir,
        port,
        workerTasks,
        defaultResources,
        userResources,
        new AtomicReference<>(taskToNode),
        host,
        new AtomicReference<>(Map.of(host, host)));
  }

  /**
   * For a spout or bolt: it knows the user's topology, but the tasks and fields of all.
   *
   * @param onHook runs before it may get a hook
   */
  TopologyContext forTask(int task, ExecutorScope scope, Runnable onHook) {
    return new TopologyContext(
        plan.submission().topology(),
        plan.submission().conf(),
        taskToComponent,
        componentToTasks,
        fields,
        new HashMap<>(),
        plan.id(),
        codeDir,
        pidDir,
        task,
        port,
        workerTasks,
        defaultResources,
        userResources,
        scope.data(),
        scope.metricsByIntervalAndTask(),
        scope.hasOpened(),
        metrics.registry) {
      @Override
      public void addTaskHook(ITaskHook hook) {
        onHook.run();
        super.addTaskHook(hook);
      }

      @Override
      public List<ITaskHook> getHooks() {
        onHook.run();
        return super.getHooks();
      }
    };
  }
}
