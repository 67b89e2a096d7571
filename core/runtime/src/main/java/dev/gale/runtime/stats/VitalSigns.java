package dev.gale.runtime.stats;

import dev.gale.control.Vitals;

/** Reads an executor's {@link Vitals}, from any thread. */
public final class VitalSigns {
  private VitalSigns() {}

  public static Vitals of(ExecutorTallies tallies, long queued) {
    return new Vitals(
        tallies.total(t -> t.ackNanos),
        tallies.total(t -> t.ackSamples),
        tallies.total(t -> t.executeNanos),
        tallies.total(t -> t.executeSamples),
        queued);
  }
}
