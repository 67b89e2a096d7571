package dev.gale.nimbus.calls;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.profile.Profile;
import dev.gale.store.Document;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;

/** Watches a running topology, and says what holds it back. */
public final class Profiler {
  /** How long after the end of a watch its answers may take. */
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Duration SHORTEST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofMinutes(10);
  private static final Duration POLL = Duration.ofMillis(300);

  private Profiler() {}

  /**
   * Blocks for {@code watch} and about a second more.
   *
   * @param nimbus Gale's, in this process or behind a socket
   * @throws RefusedException if the length is out of range, or the topology is not active
   * @throws ClusterException if a worker does not answer
   */
  public static Profile profile(Nimbus.Iface nimbus, String topologyName, Duration watch)
      throws TException, InterruptedException {
    requireValid(watch);
    Map<String, Long> length = Map.of("millis", watch.toMillis());
    String id = GaleCall.send(nimbus, GaleCall.Kind.WATCH, topologyName, length).text("watch");
    Thread.sleep(watch.toMillis());
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      Thread.sleep(POLL.toMillis());
      Document reply =
          GaleCall.send(nimbus, GaleCall.Kind.PROFILE, topologyName, Map.of("watch", id));
      if (reply.has("profile")) {
        return Profile.of(reply.child("profile"));
      }
    }
    throw new ClusterException(
        "Not every worker of '%s' answered. See 'gale get-errors' and 'gale logs' for why."
            .formatted(topologyName),
        null);
  }

  public static void requireValid(Duration watch) {
    if (watch.compareTo(SHORTEST) < 0 || watch.compareTo(LONGEST) > 0) {
      throw new RefusedException(
          "A profile takes from %s to %s seconds, not %s."
              .formatted(SHORTEST.toSeconds(), LONGEST.toSeconds(), watch.toSeconds()));
    }
  }
}
