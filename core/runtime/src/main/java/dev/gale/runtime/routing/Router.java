package dev.gale.runtime.routing;

import dev.gale.plan.Chains;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.stats.ExecutorCounters;
import dev.gale.runtime.transport.Outbox;
import dev.gale.runtime.transport.TupleHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.storm.Config;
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

/** One executor's routes. Use it under the outbox's lock. */
public final class Router {
  private static final int MIN_LOAD_INTERVAL = 256;

  /** What the routers of one worker share. The context is that of the system topology. */
  public record Surroundings(
      Plan plan, WorkerTopologyContext context, StreamTable streams, Supplier<Random> random) {}

  private record LoadListener(LoadAwareCustomStreamGrouping grouping, List<Target> targets) {}

  private final Plan plan;
  private final WorkerTopologyContext context;
  private final Random random;
  private final String component;
  private final Outbox outbox;
  private final @Nullable Callee follower;
  private final Map<String, Route> routes = new HashMap<>();
  private final @Nullable Route defaultRoute;
  private final List<Target> allTargets = new ArrayList<>();
  private final List<LoadListener> loadListeners = new ArrayList<>();

  /** Runs the {@code prepare} of the user's groupings. */
  public Router(
      Surroundings surroundings,
      PlannedExecutor executor,
      Outbox outbox,
      ExecutorCounters counters,
      @Nullable Callee follower) {
    plan = surroundings.plan();
    context = surroundings.context();
    random = surroundings.random().get();
    component = executor.component();
    this.outbox = outbox;
    this.follower = follower;
    Map<String, Map<String, Grouping>> subscribers = context.getTargets(component);
    for (String name : context.getComponentStreams(component)) {
      int stream = surroundings.streams().indexOf(component, name);
      List<Grouper> groupers = new ArrayList<>();
      Map<Integer, Target> directTargets = new HashMap<>();
      Set<Integer> groupedTasks = new HashSet<>();
      subscribers
          .getOrDefault(name, Map.of())
          .forEach(
              (subscriber, grouping) -> {
                List<Target> targets = targets(stream, subscriber);
                if (grouping.is_set_direct()) {
                  targets.forEach(target -> directTargets.put(target.task, target));
                } else if (!targets.isEmpty()) {
                  targets.forEach(target -> groupedTasks.add(target.task));
                  groupers.add(grouper(name, grouping, targets));
                }
              });
      var counts = counters.of(new GlobalStreamId(component, name));
      routes.put(name, new Route(stream, name, counts, groupers, directTargets, groupedTasks));
    }
    defaultRoute = routes.get(Utils.DEFAULT_STREAM_ID);
  }

  /** In task order. */
  private List<Target> targets(int stream, String subscriber) {
    List<Target> targets = new ArrayList<>();
    for (PlannedExecutor executor : plan.executorsOf(subscriber)) {
      for (int task : executor.tasks()) {
        long header = TupleHeader.of(stream, 0, task - executor.firstTask());
        targets.add(
            follower != null && follower.planned().equals(executor)
                ? new ChainedTarget(task, outbox, header, follower)
                : new Target(task, outbox, executor.index(), header));
      }
    }
    allTargets.addAll(targets);
    return targets;
  }

  private Grouper grouper(String stream, Grouping grouping, List<Target> targets) {
    Fields schema = context.getComponentOutputFields(component, stream);
    if (grouping.is_set_all()) {
      return new Grouper.Fixed(targets);
    }
    List<Target> chained = targets.stream().filter(ChainedTarget.class::isInstance).toList();
    if (!chained.isEmpty() && Chains.isFree(grouping)) {
      return shuffle(chained, true);
    }
    if (grouping.is_set_shuffle() || grouping.is_set_local_or_shuffle()) {
      return shuffle(targets, grouping.is_set_local_or_shuffle());
    }
    if (grouping.is_set_fields() && grouping.get_fields().isEmpty()) {
      return new Grouper.Fixed(targets.subList(0, 1));
    }
    // With a field that the stream lacks, Storm's own grouper fails as it should: at each emit.
    if (grouping.is_set_fields() && schema.toList().containsAll(grouping.get_fields())) {
      return new Grouper.ByFields(schema, grouping.get_fields(), targets);
    }
    Map<Integer, Target> byTask = new HashMap<>();
    targets.forEach(target -> byTask.put(target.task, target));
    List<Integer> tasks = List.copyOf(byTask.keySet());
    LoadAwareCustomStreamGrouping custom =
        GrouperFactory.mkGrouper(
            context, component, stream, schema, grouping, tasks, context.getConf());
    if (!(custom instanceof GrouperFactory.BasicLoadAwareCustomStreamGrouping)) {
      loadListeners.add(new LoadListener(custom, targets));
    }
    return new Grouper.Custom(custom, byTask);
  }

  private Grouper shuffle(List<Target> all, boolean isLocalOnly) {
    Set<Integer> workerTasks = new HashSet<>(context.getThisWorkerTasks());
    List<Target> local = all.stream().filter(t -> workerTasks.contains(t.task)).toList();
    List<Target> near = local.isEmpty() ? all : local;
    List<Target> targets = new ArrayList<>(isLocalOnly ? near : all);
    Collections.shuffle(targets, random);
    if (targets.size() == 1) {
      return new Grouper.Fixed(targets);
    }
    Map<String, Object> conf = context.getConf();
    if (ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false)) {
      return new Shuffle(targets, targets, Shuffle.LoadRules.NONE);
    }
    // A look costs a read for each target, so it must be rare for many.
    int interval = Math.max(MIN_LOAD_INTERVAL, 16 * targets.size());

    return new Shuffle(
        targets,
        near,
        new Shuffle.LoadRules(
            Target::load,
            ObjectReader.getDouble(conf.get(Config.TOPOLOGY_LOCALITYAWARE_HIGHER_BOUND)),
            ObjectReader.getDouble(conf.get(Config.TOPOLOGY_LOCALITYAWARE_LOWER_BOUND)),
            interval));
  }

  @SuppressWarnings("ReferenceEquality") // A short cut for the constant; others take the map.
  public Route route(String stream) {
    Route route = stream == Utils.DEFAULT_STREAM_ID ? defaultRoute : routes.get(stream);
    if (route == null) {
      throw new IllegalArgumentException("Unknown stream ID: " + stream);
    }
    return route;
  }

  /** Call when the outbox has dropped its links. */
  public void forgetLinks() {
    allTargets.forEach(Target::forgetLink);
  }

  public boolean hasLoadListeners() {
    return !loadListeners.isEmpty();
  }

  /** Tells the user's load-aware groupings how full their targets' queues are. */
  public void refreshLoad() {
    for (LoadListener listener : loadListeners) {
      Map<Integer, Double> loads = new HashMap<>();
      listener.targets().forEach(target -> loads.put(target.task, target.load()));
      LoadMapping mapping = new LoadMapping();
      mapping.setLocal(loads);
      listener.grouping().refreshLoad(mapping);
    }
  }
}
