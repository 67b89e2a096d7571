package dev.gale.profile.tune;

import static java.util.Objects.requireNonNull;

import dev.gale.plan.Shape;
import dev.gale.profile.Formats;
import dev.gale.profile.Load;
import dev.gale.profile.Loads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.Config;

/**
 * Works out every component's size in one step, as DS2 does (Kalavri et al., OSDI 2018): from how
 * much of its time it works, and from the rate that would reach it if nothing before it were in the
 * way. It reads no clock.
 */
final class Sizing {
  /** How busy executors should be. Between {@link #IDLE} and saturated they are left alone. */
  private static final double TARGET_LOAD = 0.6;

  private static final double IDLE = 0.4;

  /** A spout that is held back does not show how much it has, so this much is tried. */
  private static final double MAX_SPEEDUP = 8;

  /** Fewer threads are not worth a restart. */
  private static final int LEAST_SPARED = 2;

  /** With fewer tuples under way for each busy executor, some would have none. */
  private static final int PENDING_PER_EXECUTOR = 4;

  private final Loads loads;
  private final Bounds bounds;

  /** How many times its present rate each component is to take. */
  private final Map<String, Double> speedups = new HashMap<>();

  private final Set<String> notes = new LinkedHashSet<>();
  private Shape target;

  private Sizing(Loads loads, Bounds bounds) {
    this.loads = loads;
    this.bounds = bounds;
    target = loads.shape();
  }

  static Step stepFrom(Loads loads, Bounds bounds) {
    bounds.requireKnownIn(loads.shape());
    Sizing sizing = new Sizing(loads, bounds);
    loads.spouts().forEach(sizing::findSpeedupBehind);
    loads.components().forEach(sizing::followQueues);
    List<Load> tuned = loads.components().stream().filter(sizing::isTuned).toList();
    tuned.forEach(sizing::sizeExecutors);
    tuned.stream().filter(load -> load.spout() != null).forEach(sizing::sizeMaxPending);
    return new Step(loads, keepingChainsApart(loads, sizing.target), List.copyOf(sizing.notes));
  }

  private boolean isTuned(Load load) {
    return loads.shape().sizes().containsKey(load.id());
  }

  /** For a spout that has more to give: as much as the tightest of its limits lets through. */
  private void findSpeedupBehind(Load spout) {
    if (!requireNonNull(spout.spout()).hasMore()) {
      return;
    }
    List<Load> pipeline = new ArrayList<>(loads.boltsBehind(spout));
    pipeline.add(spout);
    double pendingRoom = pendingRoom(spout);
    double speedup = Math.min(MAX_SPEEDUP, Math.min(loads.cpuHeadroom(), pendingRoom));
    for (Load member : pipeline) {
      speedup = Math.min(speedup, room(member));
    }
    double reached = speedup < Formats.LEAST_SPEEDUP ? 1 : speedup;
    for (Load member : pipeline) {
      speedups.merge(member.id(), reached, Math::max);
      if (room(member) * Load.SATURATED <= reached) {
        noteLimitOf(member);
      }
    }
    if (loads.cpuHeadroom() < Formats.LEAST_SPEEDUP) {
      notes.add("The topology uses all the cores of its machines.");
    } else if (pendingRoom <= speedup) {
      notes.add(whyPendingStays(spout));
    }
  }

  /** Where the spouts keep up, a queue that grows shows how much is offered. */
  private void followQueues(Load load) {
    if (speedups.containsKey(load.id())) {
      return;
    }
    double fromSources =
        loads.components().stream()
            .filter(source -> load.sources().contains(source.id()))
            .mapToDouble(source -> Math.min(speedupOf(source), room(source)))
            .reduce(1, Math::max);
    boolean fallsBehind = load.isSaturated() && load.rate() > 0 && load.offered() > load.rate();
    double own = fallsBehind ? load.offered() / load.rate() : 1;
    double speedup = Math.min(MAX_SPEEDUP, Math.min(loads.cpuHeadroom(), fromSources * own));
    speedups.put(load.id(), speedup);
    if (load.spout() == null && room(load) * Load.SATURATED <= speedup) {
      noteLimitOf(load);
    }
  }

  private double speedupOf(Load load) {
    return speedups.getOrDefault(load.id(), 1.0);
  }

  /** How many times its present rate it could take at its largest. */
  private double room(Load load) {
    if (!isTuned(load)) {
      return 1 / load.busiest();
    }
    int most = mostExecutors(load);
    return most == sizeOf(load).executors() && !load.isChained()
        ? 1 / load.busiest()
        : 1 / busiestWith(load, most);
  }

  /** Groupings spread tuples over tasks, so the executor with the most of them sets the pace. */
  private double busiestWith(Load load, int executors) {
    int tasks = Math.max(executors, sizeOf(load).tasks());
    return load.work() * Math.ceil((double) tasks / executors) / tasks;
  }

  private int mostExecutors(Load load) {
    Shape.Size size = sizeOf(load);
    if (!load.growth().whyNoExecutors().isEmpty()) {
      return size.executors();
    }
    int tasks = mayGetTasks(load) ? load.growth().mostTasks() : size.tasks();
    return Math.max(size.executors(), Math.min(tasks, bounds.maxExecutors()));
  }

  private boolean mayGetTasks(Load load) {
    return load.growth().whyNoTasks().isEmpty()
        && (load.growth().risk().isEmpty() || bounds.allowed().contains(load.id()));
  }

  private void noteLimitOf(Load load) {
    Load.Growth growth = load.growth();
    String why;
    if (!growth.whyNoExecutors().isEmpty()) {
      why = "More executors would not help: " + growth.whyNoExecutors() + ".";
    } else if (mostExecutors(load) >= bounds.maxExecutors()) {
      why = "The bound is %d executors.".formatted(bounds.maxExecutors());
    } else if (!growth.whyNoTasks().isEmpty()) {
      why = "It can get no more tasks: " + growth.whyNoTasks() + ".";
    } else if (mayGetTasks(load) || sizeOf(load).tasks() >= growth.mostTasks()) {
      why = Config.TOPOLOGY_MAX_TASK_PARALLELISM + " allows it no more tasks.";
    } else {
      why = Step.NEEDS_PERMISSION + ": " + growth.risk() + ".";
    }
    notes.add("'%s' is a limit. %s".formatted(load.id(), why));
  }

  private void sizeExecutors(Load load) {
    Shape.Size size = sizeOf(load);
    double speedup = speedupOf(load);
    if (load.busiest() * speedup >= Load.SATURATED) {
      // Behind a limit that stays, more executors would only wait.
      if (speedup > 1 || !isHeldBack(load)) {
        Shape.Size grown = size.withExecutors(executorsFor(load, size.executors()));
        target = target.with(load.id(), load.isChained() ? grown.unchained() : grown);
      }
    } else if (load.busiest() * speedup <= IDLE && mayShrink(load)) {
      int fewest = Math.max(bounds.minExecutors(), loads.workers());
      int executors = executorsFor(load, Math.min(fewest, size.executors()));
      if (size.executors() - executors >= LEAST_SPARED) {
        target = target.with(load.id(), size.withExecutors(executors));
      }
    }
  }

  /** The fewest from {@code least} up that bear the load, or else that come closest. */
  private int executorsFor(Load load, int least) {
    // Keys that are spread unevenly stay so.
    double skew =
        load.isChained() || load.work() == 0
            ? 1
            : Math.max(1, load.busiest() / busiestWith(load, sizeOf(load).executors()));
    double bearable =
        Math.max(TARGET_LOAD / speedupOf(load) / skew, busiestWith(load, mostExecutors(load)));
    int executors = least;
    while (busiestWith(load, executors) > bearable) {
      executors++;
    }
    return executors;
  }

  private boolean isHeldBack(Load load) {
    return spoutsOf(load).anyMatch(spout -> requireNonNull(spout.spout()).hasMore());
  }

  private Stream<Load> spoutsOf(Load load) {
    return loads.spouts().stream()
        .filter(s -> s.equals(load) || requireNonNull(s.spout()).bolts().contains(load.id()));
  }

  /**
   * Spouts that share a thread would wait for each other's polls. Bolts that idle behind a fault
   * have work again once it is mended.
   */
  private boolean mayShrink(Load load) {
    return load.spout() == null
        && !load.isChained()
        && !load.worksElsewhere()
        && !(isHeldBack(load) && load.rate() == 0);
  }

  /** How many times its present rate the largest max pending would let through. */
  private double pendingRoom(Load spout) {
    if (!requireNonNull(spout.spout()).isAtMaxPending()) {
      return Double.POSITIVE_INFINITY;
    }
    boolean hasQueues = hasQueuesBehind(spout);
    if (!isTuned(spout) || sizeOf(spout).maxPending() == 0) {
      return hasQueues ? Double.POSITIVE_INFINITY : 1;
    }
    Shape.Size size = sizeOf(spout);
    double most = mostPending(size);
    return hasQueues ? most * size.tasks() / workBehind(spout) : most / size.maxPending();
  }

  /** A limit of one is how a topology keeps its tuples in order. */
  private int mostPending(Shape.Size size) {
    return size.maxPending() == 1 ? 1 : Math.max(size.maxPending(), bounds.maxPending());
  }

  private String whyPendingStays(Load spout) {
    String why = "The bound is %d.".formatted(bounds.maxPending());
    if (!isTuned(spout)) {
      why = "It counts Trident's batches. Raise it with a rebalance.";
    } else if (sizeOf(spout).maxPending() == 1) {
      why = "A limit of 1 keeps tuples in order. If they need not be, raise it with a rebalance.";
    }
    return "The max pending of '%s' is a limit. %s".formatted(spout.id(), why);
  }

  private boolean hasQueuesBehind(Load spout) {
    return loads.boltsBehind(spout).stream().anyMatch(Load::isSaturated);
  }

  private double workBehind(Load spout) {
    return loads.boltsBehind(spout).stream().mapToDouble(Load::work).sum();
  }

  /** By Little's law. With no limit it gets none, since a window may need all that is pending. */
  private void sizeMaxPending(Load spout) {
    Load.OfSpout own = requireNonNull(spout.spout());
    Shape.Size size = target.sizeOf(spout.id());
    double speedup = speedupOf(spout);
    double limit = size.maxPending();
    if (own.fittingPending() > 0 && limit == 0) {
      notes.add(
          "Tuples of '%s' time out in a queue. Give it a max pending of about %d with a rebalance."
              .formatted(spout.id(), own.fittingPending()));
    } else if (own.fittingPending() > 0) {
      limit = Math.min(limit, Math.max(2, own.fittingPending() * speedup));
    } else if (own.isAtMaxPending() && speedup > 1 && limit > 0) {
      double inAll =
          hasQueuesBehind(spout)
              ? PENDING_PER_EXECUTOR * workBehind(spout) * speedup
              : limit * sizeOf(spout).tasks() * speedup;
      limit = Math.max(limit, Math.min(mostPending(size), inAll / size.tasks()));
    }
    target = target.with(spout.id(), size.withMaxPending((int) Math.ceil(limit)));
  }

  /**
   * A chain's members must have as many executors as each other, and bolts that come to have as
   * many must not fall onto one thread.
   */
  static Shape keepingChainsApart(Loads loads, Shape target) {
    Predicate<String> isResized =
        id ->
            target.sizes().containsKey(id)
                && target.sizeOf(id).executors() != loads.shape().sizeOf(id).executors();
    Shape apart = target;
    for (Load load : loads.components()) {
      if (target.sizes().containsKey(load.id())
          && (isResized.test(load.id()) || load.sources().stream().anyMatch(isResized))) {
        apart = apart.with(load.id(), target.sizeOf(load.id()).unchained());
      }
    }
    return apart;
  }

  private Shape.Size sizeOf(Load load) {
    return loads.shape().sizeOf(load.id());
  }
}
