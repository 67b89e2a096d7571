package dev.gale.runtime.transport;

import dev.gale.plan.PlannedExecutor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes tuples from an inbox, on its executor's thread. */
public interface Receiver {

  /**
   * Takes one tuple, and says whether to go on to the next.
   *
   * @param root the tuple's one tree, if it has exactly one
   * @param trees roots and edges in turn, if it has several
   */
  boolean receive(
      PlannedExecutor sender,
      long header,
      List<Object> values,
      long root,
      long edge,
      long @Nullable [] trees);
}
