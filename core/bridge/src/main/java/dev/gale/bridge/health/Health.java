package dev.gale.bridge.health;

import java.util.Locale;

/** How a topology is doing. */
public enum Health {
  HEALTHY,
  STARTING,
  IDLE,
  BACKED_UP,
  FAILING_TUPLES,
  CRASH_LOOPING,
  STUCK,
  SHORT_OF_WORKERS,
  CHECKPOINTS_FAILING,
  UNKNOWN;

  /** One word, for columns, labels and JSON. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** A label of a later release is {@link #UNKNOWN}. */
  public static Health labelled(String label) {
    for (Health health : values()) {
      if (health.label().equals(label)) {
        return health;
      }
    }
    return UNKNOWN;
  }

  public boolean isWell() {
    return this == HEALTHY || this == IDLE;
  }

  /** Whether its work has stopped, or may have. */
  public boolean isDown() {
    return switch (this) {
      case HEALTHY, STARTING, IDLE, BACKED_UP, FAILING_TUPLES -> false;
      case CRASH_LOOPING, STUCK, SHORT_OF_WORKERS, CHECKPOINTS_FAILING, UNKNOWN -> true;
    };
  }
}
