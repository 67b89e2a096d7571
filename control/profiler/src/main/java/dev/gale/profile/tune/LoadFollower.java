package dev.gale.profile.tune;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.plan.Shape;
import dev.gale.profile.Loads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Tunes a topology for as long as it runs. It grows soon and shrinks late, and only to the most
 * that was needed in all of a calm period. That period doubles whenever shrinking turns out to have
 * been a mistake, so a load that comes and goes is soon met by one size.
 */
public final class LoadFollower {
  /** Sampling costs the workers a little, so they rest for this many windows between two. */
  private static final int REST_WINDOWS = 2;

  /** One high measurement may be a burst, or the backlog after a restart. */
  private static final int HIGH_IN_A_ROW = 2;

  /** A need to grow within so many calm periods shows that shrinking was a mistake. */
  private static final int REGRET_PERIODS = 3;

  private static final int MAX_PATIENCE = 16;

  /** The shape that one measurement asked for. */
  private record Wish(Instant at, Shape shape) {}

  private final Tuner tuner;
  private final Tunable topology;
  private final Duration calm;
  private final Deque<Wish> wishes = new ArrayDeque<>();
  private @Nullable Shape shape;
  private List<String> notes = List.of();
  private String trouble = "";
  private int highInARow;

  /** How many times {@link #calm} to wait before shrinking, and after growing in vain. */
  private int shrinkPatience = 1;

  private int growPatience = 1;
  private Instant watchedSince = Instant.MIN;
  private Instant growsFrom = Instant.MIN;
  private @Nullable Instant shrunkAt;

  /** {@code calm} is how long the load must stay low before anything shrinks. */
  public LoadFollower(Tuner tuner, Duration calm) {
    this.tuner = tuner;
    this.calm = calm;
    topology = tuner.topology();
  }

  /** Ends only by throwing, as when the topology has ended. */
  public void run() throws TException, InterruptedException, IOException {
    while (true) {
      look();
    }
  }

  /** Measures once, takes a step if one is due, and rests. */
  void look() throws TException, InterruptedException, IOException {
    try {
      decide(Sizing.stepFrom(topology.measure(tuner.window()), tuner.bounds()));
      trouble = "";
    } catch (RefusedException | ClusterException e) {
      // It may be inactive for a while, or its cluster restarting.
      shape = null;
      String why = String.valueOf(e.getMessage());
      if (!why.equals(trouble)) {
        tuner.listener().say("Still watching. " + why);
      }
      trouble = why;
    }
    topology.sleep(tuner.window().multipliedBy(REST_WINDOWS));
  }

  private void decide(Step step) throws TException, InterruptedException, IOException {
    Instant now = topology.now();
    if (!step.before().shape().equals(shape)) {
      shape = step.before().shape();
      watchedSince = now;
      wishes.clear();
      highInARow = 0;
    }
    step.notes().stream().filter(note -> !notes.contains(note)).forEach(tuner.listener()::say);
    notes = step.notes();
    Duration period = calm.multipliedBy(shrinkPatience);
    wishes.add(new Wish(now, step.target()));
    wishes.removeIf(wish -> wish.at().isBefore(now.minus(period)));

    Step urgent = withoutShrinking(step);
    highInARow = urgent.isEmpty() ? 0 : highInARow + 1;
    if (highInARow >= HIGH_IN_A_ROW && !now.isBefore(growsFrom)) {
      grow(urgent, now);
    } else if (urgent.isEmpty() && !now.isBefore(watchedSince.plus(period))) {
      shrink(toLargestWish(step.before()), now);
    }
  }

  private void grow(Step step, Instant now) throws TException, InterruptedException, IOException {
    if (shrunkAt != null) {
      Duration regret = calm.multipliedBy((long) shrinkPatience * REGRET_PERIODS);
      shrinkPatience = now.isBefore(shrunkAt.plus(regret)) ? doubled(shrinkPatience) : 1;
      shrunkAt = null;
    }
    // Set first, since a step that throws must not be tried again at once either.
    growsFrom = now.plus(calm.multipliedBy(growPatience));
    growPatience = doubled(growPatience);
    if (take("The load has risen", step)) {
      growsFrom = now;
      growPatience = 1;
    }
  }

  private void shrink(Step step, Instant now) throws TException, InterruptedException, IOException {
    if (step.isEmpty()) {
      return;
    }
    int patience = shrinkPatience;
    shrinkPatience = doubled(patience);
    if (take("The load has stayed low", step)) {
      shrinkPatience = patience;
      shrunkAt = now;
    }
  }

  private boolean take(String title, Step step)
      throws TException, InterruptedException, IOException {
    shape = null;
    return tuner.take(title, step).isPresent();
  }

  private static int doubled(int patience) {
    return Math.min(MAX_PATIENCE, 2 * patience);
  }

  private static Step withoutShrinking(Step step) {
    Shape now = step.before().shape();
    Shape target = now;
    for (String id : now.sizes().keySet()) {
      Shape.Size wanted = step.target().sizeOf(id);
      if (step.grows(id) || wanted.maxPending() != now.sizeOf(id).maxPending()) {
        target = target.with(id, wanted);
      }
    }
    return new Step(step.before(), Sizing.keepingChainsApart(step.before(), target), step.notes());
  }

  private Step toLargestWish(Loads loads) {
    Shape target = loads.shape();
    for (String id : loads.shape().sizes().keySet()) {
      Shape.Size size = loads.shape().sizeOf(id);
      int most =
          wishes.stream().mapToInt(w -> w.shape().sizeOf(id).executors()).max().orElseThrow();
      target = target.with(id, size.withExecutors(Math.min(most, size.executors())));
    }
    return new Step(loads, Sizing.keepingChainsApart(loads, target), notes);
  }
}
