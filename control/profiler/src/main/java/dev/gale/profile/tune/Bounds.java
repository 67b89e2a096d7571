package dev.gale.profile.tune;

import dev.gale.bridge.RefusedException;
import dev.gale.plan.Shape;
import java.util.Set;

/**
 * What the user lets tuning do. A component that is outside them already is not moved further out.
 *
 * @param allowed the components that may get more tasks although that can change their results
 * @param maxPending for each task of a spout
 */
public record Bounds(Set<String> allowed, int minExecutors, int maxExecutors, int maxPending) {
  public Bounds {
    if (minExecutors < 1 || maxExecutors < minExecutors || maxPending < 1) {
      throw new RefusedException(
          "The bounds must be 1 or more, and the most executors no fewer than the fewest.");
    }
    allowed = Set.copyOf(allowed);
  }

  void requireKnownIn(Shape shape) {
    for (String component : allowed) {
      if (!shape.sizes().containsKey(component)) {
        throw new RefusedException(
            "There is no spout or bolt '%s' to allow. It has: %s."
                .formatted(component, String.join(", ", shape.sizes().keySet())));
      }
    }
  }
}
