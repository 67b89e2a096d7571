package dev.gale.profile.tune;

import dev.gale.plan.Shape;
import dev.gale.profile.Loads;
import java.time.Duration;
import java.time.Instant;
import org.apache.storm.thrift.TException;

/**
 * A running topology, and the clock. A call that may work later throws {@link RefusedException} or
 * {@link ClusterException}, and one that will not, as for a topology that has ended, {@link
 * TException}.
 */
public interface Tunable {
  /** Samples it for so long, once its spouts and bolts have opened. */
  Loads measure(Duration length) throws TException, InterruptedException;

  /**
   * Returns once it runs in the new shape. Refuses if it does not have the old one.
   *
   * @param mustDrain whether it is left as it is if its tuples do not all finish
   */
  void resize(Shape from, Shape to, boolean mustDrain) throws TException;

  Instant now();

  void sleep(Duration length) throws InterruptedException;
}
