package dev.gale.client;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides from a new topology's verdicts, one after the other, whether it has started well. */
final class HealthWait {
  /** Long enough for a bolt that hangs on its first tuple to be found stuck. */
  private static final Duration PROOF = Duration.ofSeconds(8);

  /** A crash or two, as when a database was briefly away, ends no wait. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final Set<Health> HOPELESS =
      Set.of(Health.CRASH_LOOPING, Health.STUCK, Health.CHECKPOINTS_FAILING);

  private final String name;
  private final Instant end;
  private final Duration limit;
  private @Nullable Instant runningSince;
  private @Nullable Instant hopelessSince;

  HealthWait(String name, Instant start, Duration limit) {
    this.name = name;
    this.limit = limit;
    end = start.plus(limit);
  }

  /**
   * Whether it has run well for long enough. One that is backed up counts, as it may be catching
   * up.
   *
   * @throws RefusedException if it will not, or has not in time
   */
  boolean isOver(Verdict verdict, Instant now) {
    boolean runs = verdict.health().isWell() || verdict.health() == Health.BACKED_UP;
    runningSince = since(runs, runningSince, now);
    hopelessSince = since(HOPELESS.contains(verdict.health()), hopelessSince, now);
    boolean isLate = !now.isBefore(end);
    if (hasLasted(hopelessSince, GRACE, now) || (isLate && !runs)) {
      String when = isLate ? " after " + limit.toSeconds() + " s" : "";
      throw new RefusedException(
          "%s is not healthy%s: it is %s%nIt stays on the cluster. 'gale get-errors %s' and 'gale list --json' have the stack traces."
              .formatted(name, when, verdict.toLine(), name));
    }
    return isLate || hasLasted(runningSince, PROOF, now);
  }

  private static @Nullable Instant since(boolean holds, @Nullable Instant since, Instant now) {
    if (!holds) {
      return null;
    }
    return since == null ? now : since;
  }

  private static boolean hasLasted(@Nullable Instant since, Duration time, Instant now) {
    return since != null && !now.isBefore(since.plus(time));
  }
}
