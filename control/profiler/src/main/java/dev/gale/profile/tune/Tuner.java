package dev.gale.profile.tune;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.plan.Shape;
import dev.gale.profile.Loads;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.thrift.TException;

/**
 * Tunes one topology, for the command and the dashboard alike.
 *
 * @param window how long each measurement takes. After a step, as long again is left to warm up.
 */
public record Tuner(Tunable topology, Bounds bounds, Duration window, Listener listener) {
  public static final int MAX_STEPS = 3;

  /** Whoever follows the tuning. */
  public interface Listener {
    void say(String line);

    /** The topology runs in this shape, and will stay so unless a later step is kept. */
    void kept(Shape shape) throws IOException;
  }

  /** A measurement that is older is taken again, or a change of load would pass for the step's. */
  private static final Duration FRESH = Duration.ofSeconds(10);

  /** A first step, and when it was measured. */
  public record Proposal(Step step, Instant measuredAt) {}

  /** Measures, and changes nothing. */
  public Proposal propose() throws TException, InterruptedException {
    return new Proposal(Sizing.stepFrom(topology.measure(window), bounds), topology.now());
  }

  /** Takes the proposed step and those that follow from it. Returns the shape that it ends in. */
  public Shape tune(Proposal proposal) throws TException, InterruptedException, IOException {
    Step step = proposal.step();
    if (topology.now().isAfter(proposal.measuredAt().plus(FRESH))) {
      Loads fresh = topology.measure(window);
      requireShape(step.before().shape(), fresh);
      requireSameRisks(step, fresh);
      step = new Step(fresh, step.target(), step.notes());
    }
    Set<Shape> tried = new HashSet<>(Set.of(step.before().shape()));
    for (int number = 1; number <= MAX_STEPS && tried.add(step.target()); number++) {
      Optional<Loads> after = take("Step " + number, step);
      if (after.isEmpty()) {
        return step.before().shape();
      }
      step = Sizing.stepFrom(after.get(), bounds);
    }
    step.notes().forEach(listener::say);
    if (!step.isEmpty() && !tried.contains(step.target())) {
      listener.say("That was the last of %d steps. Tune it again for more.".formatted(MAX_STEPS));
    }
    return step.before().shape();
  }

  /** Returns what was measured after the step, or nothing if it was undone. */
  Optional<Loads> take(String title, Step step)
      throws TException, InterruptedException, IOException {
    listener.say(title + ":");
    step.changes().forEach(change -> listener.say("  " + change));
    topology.resize(step.before().shape(), step.target(), /* mustDrain= */ true);
    topology.sleep(window);
    Loads after;
    try {
      after = topology.measure(window);
    } catch (RefusedException | ClusterException e) {
      undo(step, "It could not be measured: " + e.getMessage());
      return Optional.empty();
    }
    requireShape(step.target(), after);
    Verdict verdict = Verdict.on(step, after);
    if (!verdict.isKept()) {
      undo(step, verdict.reason());
      return Optional.empty();
    }
    listener.say("Kept. " + verdict.reason());
    listener.kept(step.target());
    return Optional.of(after);
  }

  /** A topology that the step has jammed may never drain, and must go back all the same. */
  private void undo(Step step, String reason) throws TException {
    try {
      topology.resize(step.target(), step.before().shape(), /* mustDrain= */ false);
    } catch (RefusedException | ClusterException e) {
      throw new ClusterException(
          "The step was not undone, although it should be. %s %s".formatted(reason, e.getMessage()),
          e);
    }
    listener.say("Undone. " + reason);
  }

  /** An upgrade may have kept the sizes, and changed a grouping. */
  private static void requireSameRisks(Step step, Loads fresh) {
    for (String id : step.target().sizes().keySet()) {
      if (step.target().sizeOf(id).tasks() != fresh.shape().sizeOf(id).tasks()
          && !fresh.loadOf(id).growth().risk().equals(step.before().loadOf(id).growth().risk())) {
        throw new RefusedException(Shape.HAS_CHANGED);
      }
    }
  }

  private static void requireShape(Shape expected, Loads loads) {
    if (!loads.shape().equals(expected)) {
      throw new RefusedException(Shape.HAS_CHANGED);
    }
  }
}
