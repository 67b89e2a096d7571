package dev.gale.profile.tune;

import static java.util.Objects.requireNonNull;

import dev.gale.profile.Formats;
import dev.gale.profile.Load;
import dev.gale.profile.Loads;
import java.util.Comparator;

/** Whether a step has paid, by what was measured before and after it. */
record Verdict(boolean isKept, String reason) {
  /** A smaller change is within the error of a measurement. */
  private static final double NOISE = 0.1;

  static Verdict on(Step step, Loads after) {
    Loads before = step.before();
    String rates =
        "%s tuples a second, against %s before"
            .formatted(
                Formats.number(throughput(before, after)), Formats.number(step.throughput()));
    if (before.spouts().stream().anyMatch(spout -> isSlower(spout, before, after))) {
      return new Verdict(false, "It is slower: " + rates + ".");
    }
    for (String id : step.target().sizes().keySet()) {
      if (step.target().sizeOf(id).executors() < before.shape().sizeOf(id).executors()
          && after.loadOf(id).isSaturated()) {
        return new Verdict(false, "'%s' now has too few executors: %s.".formatted(id, rates));
      }
    }
    if (!step.grows()) {
      return new Verdict(true, "It does its work with less: " + rates + ".");
    }
    if (before.spouts().stream()
        .anyMatch(s -> rateOf(s, before, after) > (1 + NOISE) * rateOf(s, before, before))) {
      return new Verdict(true, "It is faster: " + rates + ".");
    }
    return before.spouts().stream()
            .anyMatch(s -> !keepsUp(s, before) && keepsUp(after.loadOf(s.id()), after))
        ? new Verdict(true, "It now keeps up with room to spare: " + rates + ".")
        : new Verdict(false, "It is no faster: " + rates + ".");
  }

  /** One that takes all that its source has is as fast as that, unless its tuples fail. */
  private static boolean isSlower(Load spout, Loads before, Loads after) {
    double rate = rateOf(spout, before, after);
    Load now = after.loadOf(spout.id());
    boolean hasLessToDo =
        rate > 0 && keepsUp(now, after) && ackedShare(now) >= (1 - NOISE) * ackedShare(spout);
    return rate < (1 - NOISE) * rateOf(spout, before, before) && !hasLessToDo;
  }

  private static double ackedShare(Load spout) {
    return spout.rate() == 0
        ? 0
        : Math.min(1, requireNonNull(spout.spout()).acked() / spout.rate());
  }

  private static boolean keepsUp(Load spout, Loads loads) {
    return !requireNonNull(spout.spout()).hasMore()
        && loads.boltsBehind(spout).stream().noneMatch(Load::isSaturated);
  }

  /** That of {@code measured}, taken at the same places as that of {@code before}. */
  static double throughput(Loads before, Loads measured) {
    return before.spouts().stream().mapToDouble(spout -> rateOf(spout, before, measured)).sum();
  }

  /** Without acks it is taken at the busiest bolt, since a spout may only be filling queues. */
  private static double rateOf(Load spout, Loads before, Loads measured) {
    if (requireNonNull(spout.spout()).acked() > 0) {
      return requireNonNull(measured.loadOf(spout.id()).spout()).acked();
    }
    Load busiest =
        before.boltsBehind(spout).stream()
            .max(Comparator.comparingDouble(Load::busiest))
            .orElse(spout);
    return measured.loadOf(busiest.id()).rate();
  }
}
