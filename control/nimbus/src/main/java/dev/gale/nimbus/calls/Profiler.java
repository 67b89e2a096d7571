package dev.gale.nimbus.calls;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.profile.Profile;
import dev.gale.store.Document;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;

/** Samples a running topology, and says what holds it back. */
public final class Profiler {
  /** How long after the sampling the workers' answers may take. */
  public static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);

  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  private Profiler() {}

  /**
   * Blocks for {@code length} and about a second more.
   *
   * @param nimbus Gale's, in this process or behind a socket
   * @throws RefusedException if the arguments is out of range, or the topology is not active
   * @throws ClusterException if a worker does not answer
   */
  public static Profile profile(Nimbus.Iface nimbus, String topologyName, Duration length)
      throws TException, InterruptedException {
    return Profile.of(sample(nimbus, topologyName, length, GaleCall.Kind.PROFILE));
  }

  /** {@code summary} is the call that makes something of the samples. */
  static Document sample(
      Nimbus.Iface nimbus, String topologyName, Duration length, GaleCall.Kind summary)
      throws TException, InterruptedException {
    requireValid(length);
    Map<String, Long> arguments = Map.of("millis", length.toMillis());
    String id = GaleCall.send(nimbus, GaleCall.Kind.WATCH, topologyName, arguments).text("watch");
    Thread.sleep(length.toMillis());
    Deadline deadline = Deadline.after(ANSWER_TIMEOUT, "the profile");
    while (!deadline.hasPassed()) {
      deadline.pause();
      Document reply = GaleCall.send(nimbus, summary, topologyName, Map.of("watch", id));
      if (reply.has("profile")) {
        return reply.child("profile");
      }
    }
    throw new ClusterException(
        "Not every worker of '%s' answered. See 'gale get-errors' and 'gale logs' for why."
            .formatted(topologyName),
        null);
  }

  public static void requireValid(Duration length) {
    if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
      throw new RefusedException(
          "A profile takes from %s to %s seconds, not %s."
              .formatted(SHORTEST.toSeconds(), LONGEST.toSeconds(), length.toSeconds()));
    }
  }
}
