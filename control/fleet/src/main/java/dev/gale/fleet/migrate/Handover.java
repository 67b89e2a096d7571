package dev.gale.fleet.migrate;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.fleet.Batch;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.Phase;
import java.time.Duration;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;
import org.jspecify.annotations.Nullable;

/**
 * Moves one topology from one cluster to the other, in two steps. Each goes by what the clusters
 * list, and so can be repeated. It is activated on one only once the other no longer lists it.
 *
 * @param drainSeconds null for the topology's message timeout
 */
record Handover(Side from, Side to, @Nullable Integer drainSeconds) {
  /** A kill takes as long as the topology's message timeout. */
  private static final Duration KILL_LIMIT = Duration.ofHours(2);

  /** The kill goes on while a cluster does not answer, so it is worth waiting for. */
  private static final Duration OUTAGE_LIMIT = Duration.ofMinutes(3);

  /** If this fails, the topology runs on where it was. */
  void stage(Phase phase) throws Exception {
    phase.noteIn(to.saved().folder());
    if (to.status().equals(Optional.of(Listed.ACTIVE))) {
      throw new ClusterException("%s already runs a topology of that name.".formatted(to), null);
    }
    unstage();
    tell("staging on " + to);
    to.stage();
    to.awaitWorkers();
  }

  /** Removes what {@link #stage} has submitted. */
  void unstage() throws Exception {
    if (!to.status().equals(Optional.of(Listed.ACTIVE))) {
      remove(to, 0);
    }
  }

  void switchOver(Phase phase) throws Exception {
    phase.noteIn(to.saved().folder());
    if (from.status().isPresent()) {
      tell("draining on " + from);
    }
    remove(from, drainSeconds);
    from.awaitLastCommit();
    if (to.status().equals(Optional.of(Listed.KILLED))) {
      remove(to, 0);
    }
    if (to.status().isEmpty()) {
      to.stage();
    }
    if (to.saved().wasActive()) {
      to.activate();
      tell("active on " + to);
    }
  }

  private void remove(Side side, @Nullable Integer waitSeconds) throws Exception {
    Optional<String> status = side.status();
    if (status.isPresent() && !status.get().equals(Listed.KILLED)) {
      KillOptions options = new KillOptions();
      if (waitSeconds != null) {
        options.set_wait_secs(waitSeconds);
      }
      side.kill(options);
    }
    Deadline deadline = Deadline.after(KILL_LIMIT, "the kill on " + side);
    Deadline patience = Deadline.after(OUTAGE_LIMIT, side + " to answer");
    while (true) {
      try {
        if (side.status().isEmpty()) {
          return;
        }
        patience = Deadline.after(OUTAGE_LIMIT, side + " to answer");
      } catch (ClusterException away) {
        if (patience.hasPassed()) {
          throw away;
        }
      }
      if (deadline.hasPassed()) {
        throw new ClusterException(side + " still lists it, long after its kill.", null);
      }
      deadline.pause();
    }
  }

  private void tell(String news) {
    Batch.print(to.saved().name(), news);
  }
}
