package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.OfExecutor;
import java.util.ArrayList;
import java.util.List;

/** Gives a bolt more executors, and the rest of its pipeline what it needs to keep up. */
final class Scaling {
  /** How busy executors should be afterwards. */
  static final double TARGET_LOAD = 0.7;

  /** With fewer tuples under way for each executor, some would have none. */
  private static final int PENDING_PER_EXECUTOR = 4;

  private Scaling() {}

  /** Whether threads are all that the bolt lacks, so that more of them cost no cores. */
  static boolean growsWithThreads(Component component) {
    return !component.isSpout()
        && component.whyNotScalable().isEmpty()
        && component.partOfWork(Activity.WAITING) >= BlockedBolt.MOSTLY_WAITING
        && !KeySkew.isIn(component);
  }

  /** How many times its present rate the spouts offer a bolt, as far as that shows. */
  static double demand(Component bolt, ObservedTopology topology) {
    if (topology.holdsBackSpouts(bolt)) {
      return ObservedTopology.MAX_SPEEDUP;
    }
    double executed = bolt.sum(executor -> executor.perSecond().executed());
    return Math.max(1, bolt.sum(executor -> executor.perSecond().received()) / executed);
  }

  /**
   * The executors for so many times the present rate; always more than now. Tasks to spare are used
   * up before any are added, since that takes only a rebalance.
   */
  static int executorsFor(Component bolt, double speedup) {
    int needed = (int) Math.ceil(bolt.sum(Component::busy) * speedup / TARGET_LOAD);
    if (bolt.tasks() == bolt.size()) {
      return Math.min(bolt.maxExecutors(), Math.max(bolt.size() + 1, needed));
    }
    int most = Math.min(bolt.tasks() / Math.max(1, needed), mostTasks(bolt, bolt.size()) - 1);
    return dividedUp(bolt.tasks(), Math.max(1, most));
  }

  /** The largest number up to {@code limit} in which no executor is in vain, or the present one. */
  static int usefulUpTo(Component bolt, int limit) {
    return limit >= bolt.tasks()
        ? limit
        : Math.max(bolt.size(), dividedUp(bolt.tasks(), mostTasks(bolt, limit)));
  }

  /** How many times its present rate a bolt could take with so many executors. */
  static double capacity(Component bolt, int executors) {
    double evenlyLoaded = (double) Math.max(executors, bolt.tasks()) / mostTasks(bolt, executors);
    return evenlyLoaded / bolt.sum(Component::busy);
  }

  /** Groupings spread tuples over tasks, so the executor with the most of them sets the pace. */
  private static int mostTasks(Component bolt, int executors) {
    return dividedUp(bolt.tasks(), executors);
  }

  private static int dividedUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  /** Adds the changes to the advice, and puts them in words. */
  static String advise(
      Component bolt, int executors, double speedup, ObservedTopology topology, Advice advice) {
    List<String> changes = new ArrayList<>();
    advice.executors(bolt, executors);
    changes.add("Raise its executors from %s to %s.".formatted(bolt.size(), executors));
    if (executors <= bolt.tasks()) {
      int each = mostTasks(bolt, executors);
      changes.add(
          "A rebalance does that, and gives each %s of its %s tasks."
              .formatted(each == 1 ? "one" : "up to " + each, bolt.tasks()));
    }
    if (topology.chainOf(bolt).size() > 1) {
      changes.add("That takes it out of its chain.");
    }
    for (Component other : topology.pipelineOf(bolt)) {
      if (!other.isSaturated()
          && growsWithThreads(other)
          && other.max(Component::busy) * speedup >= Component.SATURATED) {
        int count = executorsFor(other, speedup);
        advice.executors(other, count);
        changes.add("Give '%s' %s, or it would be the next limit.".formatted(other.id(), count));
      }
    }
    for (Component spout : topology.spoutsBefore(bolt)) {
      double trees = PENDING_PER_EXECUTOR * executors / Math.max(1, fanOut(bolt, topology));
      int needed = (int) Math.ceil(trees / spout.tasks());
      if (spout.maxPending() > 0 && spout.maxPending() < needed && !spout.isInternal()) {
        advice.maxPending(spout, needed);
        changes.add("Raise the max pending of '%s' to %s.".formatted(spout.id(), needed));
      }
    }
    if (executors > bolt.tasks()) {
      changes.add("That adds tasks, so it takes a new submission rather than a rebalance.");
    }
    return String.join(" ", changes);
  }

  /** The tuples that reach a bolt for each that its spouts emit. */
  static double fanOut(Component bolt, ObservedTopology topology) {
    double emitted =
        topology.spoutsBefore(bolt).stream()
            .mapToDouble(spout -> spout.sum(executor -> executor.ever().emitted()))
            .sum();
    return Math.max(1, bolt.sum(executor -> executor.ever().received())) / Math.max(1, emitted);
  }

  /** A sentence on a busy bolt's rate, its time for a tuple and its queue. */
  static String pace(Component bolt) {
    double executed = bolt.sum(executor -> executor.perSecond().executed());
    String queued = Formats.number(Math.rint(bolt.sum(OfExecutor::queued)));
    return executed == 0
        ? "It finished no tuple, and its queue holds %s.".formatted(queued)
        : "It executes %s tuples a second, at %s each, and its queue holds %s."
            .formatted(
                Formats.number(executed),
                Formats.duration(bolt.sum(Component::busy) / executed),
                queued);
  }
}
