package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.store.Leases;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Cancels the jobs that processes deployed after they had lost their lease. Such a job was never
 * confirmed, so it has taken no tuple.
 */
public record StrayJobs(Topologies topologies, ScheduledOperations operations) {
  /** For a process that may have deployed one, and has taken the lease anew. */
  static void cancelIfUnconfirmed(Job job) {
    if (!job.termination().isDone() && new RunningTopology(job, null).isUnconfirmed()) {
      job.cancel();
    }
  }

  /** Schedules the end of those whose process has died, or still stands still. */
  public void adopt(List<RunningTopology> all) {
    for (RunningTopology stray : Topologies.straysAmong(all)) {
      operations.adopt(stray.id(), Instant.now(), () -> cancelStraysLike(stray));
    }
  }

  private void cancelStraysLike(RunningTopology seen) {
    // Whoever holds one of these may be about to confirm the job.
    try (var name = topologies.tryLeaseName(seen.name(), Duration.ZERO).orElse(null);
        var id = topologies.tryLease(seen.id()).orElse(null)) {
      if (name != null && id != null) {
        cancelThoseOf(seen.id(), topologies, id);
      }
    }
  }

  /** {@code lease} is that of the topology {@code id}. */
  static void cancelThoseOf(String id, Topologies topologies, Leases.Lease lease) {
    for (RunningTopology stray : Topologies.straysAmong(topologies.everyJob())) {
      if (stray.id().equals(id)) {
        lease.requireHeld();
        Console.LOG.warn("Cancelling a second job of '{}', which never ran.", stray.name());
        Topologies.jobOf(stray).cancel();
      }
    }
  }
}
