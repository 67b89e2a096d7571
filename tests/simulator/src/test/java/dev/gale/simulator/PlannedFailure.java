package dev.gale.simulator;

/** The one exception that the simulator causes itself. Any other that is reported is a bug. */
final class PlannedFailure extends RuntimeException {
  PlannedFailure() {
    super("on purpose", null, false, false);
  }
}
