package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.Jvm;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.profile.Finding.Kind;
import java.util.Comparator;
import java.util.Optional;

/** A worker that stands still for its garbage collector. */
final class GarbageCollection {
  private static final double LEAST_PAUSED = 0.2;

  /** Fewer may be chance, unless they take most of the time. */
  private static final int LEAST_COLLECTIONS = 3;

  private static final double MOSTLY = 0.5;

  private static final double FULL_HEAP = 0.6;

  private GarbageCollection() {}

  /** Whether the pauses make every executor that has work look busy. */
  static boolean hidesAllElse(ObservedTopology topology) {
    return topology.jvms().stream().anyMatch(jvm -> jvm.paused() >= MOSTLY);
  }

  /** The worst worker's. It changes no setting, as each target sizes its heap in its own way. */
  static Optional<Finding> in(ObservedTopology topology) {
    return topology.workers().stream()
        .filter(
            w ->
                w.jvm().paused()
                    >= (w.jvm().collections() >= LEAST_COLLECTIONS ? LEAST_PAUSED : MOSTLY))
        .max(Comparator.comparingDouble(worker -> worker.jvm().paused()))
        .map(worker -> of(worker.jvm(), topology));
  }

  private static Finding of(Jvm jvm, ObservedTopology topology) {
    String pauses =
        "Process %s on %s is paused for %s of the time, by %s. They leave %s of a heap of %s."
            .formatted(
                jvm.pid(),
                jvm.host(),
                Formats.percent(jvm.paused()),
                Formats.count((double) jvm.collections(), "collection"),
                Formats.mebibytes((double) jvm.heapKept()),
                Formats.mebibytes((double) jvm.heapMax()));
    double speedup = Math.min(ObservedTopology.MAX_SPEEDUP, 1 / (1 - jvm.paused()));
    for (Component caller : topology.components()) {
      if (caller.mean(Activity.COLLECTING) > 0) {
        String evidence = pauses + caller.hottestFrames(Activity.COLLECTING);
        String change = "Remove its call of System.gc(), or run with -XX:+DisableExplicitGC.";
        return Finding.withSpeedup(Kind.GARBAGE_COLLECTION, caller, evidence, change, speedup);
      }
    }
    Component allocator =
        topology.components().stream()
            .max(Comparator.comparingDouble(component -> component.sum(OfExecutor::allocated)))
            .orElseThrow();
    String evidence =
        "%s This component allocates the most, %s a second."
            .formatted(pauses, Formats.mebibytes(allocator.sum(OfExecutor::allocated)));
    String change =
        "Give the worker a heap of %s, or %s."
            .formatted(
                Formats.mebibytes(Math.max(2.0 * jvm.heapMax(), 3.0 * jvm.heapKept())),
                jvm.heapKept() > FULL_HEAP * jvm.heapMax()
                    ? "keep less in memory"
                    : "allocate less for each tuple");
    return Finding.withSpeedup(Kind.GARBAGE_COLLECTION, allocator, evidence, change, speedup);
  }
}
