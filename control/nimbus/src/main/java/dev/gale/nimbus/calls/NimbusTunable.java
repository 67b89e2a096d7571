package dev.gale.nimbus.calls;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.lifecycle.Rebalancer;
import dev.gale.plan.Shape;
import dev.gale.profile.Diagnosis;
import dev.gale.profile.Loads;
import dev.gale.profile.tune.Tunable;
import dev.gale.store.Document;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;

/**
 * A topology to tune, behind Gale's Nimbus in this process or at a socket.
 *
 * @param name the topology's
 * @param firstId the id that it had when it was first measured
 */
public record NimbusTunable(
    Nimbus.Iface nimbus, String name, AtomicReference<@Nullable String> firstId)
    implements Tunable {
  /** As long as Storm's supervisor waits for a worker. */
  private static final Duration OPEN_LIMIT = Duration.ofMinutes(2);

  public NimbusTunable(Nimbus.Iface nimbus, String name) {
    this(nimbus, name, new AtomicReference<>());
  }

  @Override
  public Loads measure(Duration length) throws TException, InterruptedException {
    String id = nimbus.getTopologySummaryByName(name).get_id();
    if (!firstId.compareAndSet(null, id) && !id.equals(firstId.get())) {
      // What the user has allowed was for the one before.
      throw new WrappedNotAliveException(name + " has been killed, and submitted anew");
    }
    Deadline opening = Deadline.after(OPEN_LIMIT, "the spouts and bolts to open");
    while (true) {
      try {
        return Loads.of(Profiler.sample(nimbus, name, length, GaleCall.Kind.LOADS));
      } catch (TApplicationException | RefusedException e) {
        String why = String.valueOf(e.getMessage());
        if (!why.contains(Diagnosis.STILL_STARTING) || opening.hasPassed()) {
          throw new RefusedException(why, e);
        }
      }
    }
  }

  @Override
  public void resize(Shape from, Shape to, boolean mustDrain) throws TException {
    try {
      GaleCall.send(
          nimbus,
          GaleCall.Kind.RESIZE,
          name,
          Map.of("from", from.toJson(), "to", to.toJson(), "mustDrain", mustDrain));
    } catch (TApplicationException e) {
      throw new RefusedException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Nimbus's half of {@link #resize}. */
  static Map<String, ?> answerResize(Rebalancer rebalancer, GaleCall call)
      throws NotAliveException {
    Document arguments = call.arguments();
    try {
      rebalancer.resize(
          rebalancer.topologies().byName(call.topology()).id(),
          Shape.in(arguments, "from"),
          Shape.in(arguments, "to"),
          arguments.flag("mustDrain"));
      return Map.of();
    } catch (InvalidTopologyException e) {
      throw new RefusedException(e.get_msg(), e); // Thrift does not declare it for this call.
    } catch (AuthorizationException e) {
      throw new RefusedException(e.get_msg(), e);
    }
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public void sleep(Duration length) throws InterruptedException {
    Thread.sleep(length.toMillis());
  }
}
