package dev.gale.runtime.routing;

import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.stats.ExecutorTallies;
import dev.gale.runtime.transport.Label;
import dev.gale.runtime.transport.Outbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.GrouperFactory;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One executor's routes. Call it under the outbox's lock. */
public final class Router {
  private static final int MIN_LOAD_INTERVAL = 256;

  /** What the routers of one worker share. The context is that of the system topology. */
  public record Surroundings(
      WorkerTopologyContext context, StreamTable streams, TaskDirectory directory) {}

  private final WorkerTopologyContext context;
  private final TaskDirectory directory;
  private final String component;
  private final Outbox outbox;
  private final Map<String, Route> routes = new HashMap<>();
  private final @Nullable Route defaultRoute;
  private final IdentityHashMap<LoadAwareCustomStreamGrouping, List<Integer>> loadListeners =
      new IdentityHashMap<>();

  /** Runs the {@code prepare} of the user's groupings. */
  public Router(
      Surroundings surroundings, PlannedExecutor executor, Outbox outbox, ExecutorTallies tallies) {
    context = surroundings.context();
    directory = surroundings.directory();
    component = executor.component();
    this.outbox = outbox;
    Map<String, Map<String, Grouping>> subscribers = context.getTargets(component);
    for (String stream : context.getComponentStreams(component)) {
      List<Grouper> groupers = new ArrayList<>();
      Set<Integer> directTasks = new HashSet<>();
      Set<Integer> groupedTasks = new HashSet<>();
      subscribers
          .getOrDefault(stream, Map.of())
          .forEach(
              (subscriber, grouping) -> {
                List<Integer> tasks = context.getComponentTasks(subscriber);
                if (tasks.isEmpty() || subscriber.equals(Acker.ACKER_COMPONENT_ID)) {
                  return;
                }
                if (grouping.is_set_direct()) {
                  directTasks.addAll(tasks);
                } else {
                  groupedTasks.addAll(tasks);
                  groupers.add(grouper(stream, grouping, tasks));
                }
              });
      routes.put(
          stream,
          new Route(
              surroundings.streams().indexOf(component, stream),
              stream,
              tallies.of(new GlobalStreamId(component, stream)),
              groupers,
              directTasks,
              groupedTasks));
    }
    defaultRoute = routes.get(Utils.DEFAULT_STREAM_ID);
  }

  private Grouper grouper(String stream, Grouping grouping, List<Integer> tasks) {
    Fields schema = context.getComponentOutputFields(component, stream);
    if (grouping.is_set_fields()
        && !grouping.get_fields().isEmpty()
        && schema.toList().containsAll(grouping.get_fields())) {
      return new Grouper.ByFields(schema, grouping.get_fields(), tasks);
    }
    if (grouping.is_set_shuffle() || grouping.is_set_local_or_shuffle()) {
      return shuffle(tasks, grouping.is_set_local_or_shuffle());
    }
    LoadAwareCustomStreamGrouping storms =
        GrouperFactory.mkGrouper(
            context, component, stream, schema, grouping, tasks, context.getConf());
    if (!(storms instanceof GrouperFactory.BasicLoadAwareCustomStreamGrouping)) {
      loadListeners.put(storms, tasks);
    }
    return new Grouper.Storms(storms);
  }

  private Shuffle shuffle(List<Integer> tasks, boolean isLocalOnly) {
    List<Integer> local = tasks.stream().filter(context.getThisWorkerTasks()::contains).toList();
    List<Integer> near = local.isEmpty() ? tasks : local;
    List<Integer> targets = isLocalOnly ? near : tasks;
    Map<String, Object> conf = context.getConf();
    if (targets.size() == 1
        || ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false)) {
      return new Shuffle(targets, targets, Shuffle.LoadRules.NONE);
    }
    // A look costs a read for each target and each of its senders, so it must be rare for many.
    int senders = context.getComponentTasks(component).size();
    long interval = Math.max(MIN_LOAD_INTERVAL, 8L * targets.size() * senders);
    return new Shuffle(
        targets,
        near,
        new Shuffle.LoadRules(
            this::loadOf,
            ObjectReader.getDouble(conf.get(Config.TOPOLOGY_LOCALITYAWARE_HIGHER_BOUND)),
            ObjectReader.getDouble(conf.get(Config.TOPOLOGY_LOCALITYAWARE_LOWER_BOUND)),
            (int) Math.min(Integer.MAX_VALUE, interval)));
  }

  private double loadOf(int task) {
    return Math.min(1, outbox.linkTo(directory.executorOf(task).index()).load());
  }

  @SuppressWarnings("ReferenceEquality") // A short cut for the constant; others take the map.
  public Route route(String stream) {
    Route route = stream == Utils.DEFAULT_STREAM_ID ? defaultRoute : routes.get(stream);
    if (route == null) {
      throw new IllegalArgumentException("Unknown stream ID: " + stream);
    }
    return route;
  }

  /** Sends one copy of a tuple. The last three arguments name its trees, as for a receiver. */
  public void send(
      Route route,
      int sourceOffset,
      int targetTask,
      List<Object> values,
      long root,
      long edge,
      long @Nullable [] trees) {
    int executor = directory.executorOf(targetTask).index();
    long label = Label.of(route.stream, sourceOffset, directory.offsetOf(targetTask));
    outbox.linkTo(executor).send(label, values, root, edge, trees);
  }

  public boolean hasLoadListeners() {
    return !loadListeners.isEmpty();
  }

  /** Tells the user's load-aware groupings how full their targets' queues are. */
  public void refreshLoad() {
    loadListeners.forEach(
        (grouping, tasks) -> {
          Map<Integer, Double> loads = new HashMap<>();
          tasks.forEach(task -> loads.put(task, loadOf(task)));
          LoadMapping mapping = new LoadMapping();
          mapping.setLocal(loads);
          grouping.refreshLoad(mapping);
        });
  }
}
