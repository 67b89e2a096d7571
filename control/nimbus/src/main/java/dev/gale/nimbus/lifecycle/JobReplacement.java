package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.CheckpointRecord;
import dev.gale.bridge.state.Restore;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.Plan;
import dev.gale.plan.StateLayout;
import dev.gale.plan.Submission;
import dev.gale.store.StorageCalls;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a topology's job by one with another plan, or failing that by one with the same, and
 * hands its state on. Any process that holds the lease can go on from where another died.
 */
record JobReplacement(
    Cluster cluster, Launcher launcher, BlobUse blobUse, SubmittedTopologies submitted) {
  /** {@code job} is the one that the topology has now, if any. */
  void finish(Rebalance rebalance, @Nullable Job job) {
    try (LocalJars oldJars = launcher.fetch(rebalance.id());
        LocalJars newJars =
            rebalance.stateTransfer().isUpgrade()
                ? launcher.fetch(Rebalance.nextJarsOf(rebalance.id()))
                : null) {
      boolean isNewJob = job != null && !rebalance.replaces(job);
      if (job != null && isNewJob && (newJars == null || controlOf(job).notice() != null)) {
        deleteRecord(rebalance); // The rebalanced job runs already, or the one that undid it.
        return;
      }
      Rebalance recorded =
          isNewJob
              ? rebalance
              : job == null ? withLatestStoredState(rebalance) : saveAndCancel(rebalance, job);
      Job next = isNewJob ? job : null;
      try {
        next = next != null ? next : deployNext(recorded, newJars == null ? oldJars : newJars);
        if (newJars != null) {
          activateOnceOpen(recorded, next);
        }
      } catch (ClusterException e) {
        throw undo(recorded, next, oldJars, e);
      }
      if (newJars != null) {
        launcher.keep(rebalance.id(), newJars, BlobUse.ownBlobsOf(rebalance.next().topology()));
      }
      deleteRecord(rebalance);
      if (newJars != null) {
        blobUse.deleteUnused(BlobUse.ownBlobsOf(rebalance.previous().topology()));
      }
      Console.LOG.info("Topology '{}' is {}d.", rebalance.name(), rebalance.noun());
    }
  }

  /** Saves the old job's state and cancels it. */
  private Rebalance saveAndCancel(Rebalance rebalance, Job job) {
    Control control = controlOf(job);
    boolean hasState = job.deployment().checkpointing() != null;
    Restore saved = hasState ? savepointOf(rebalance, job) : null;
    Rebalance recorded = rebalance.withState(control, saved);
    save(recorded);
    submitted.unfollow(rebalance.id());
    job.cancel();
    if (hasState && saved == null) {
      recorded = rebalance.withState(control, job.lastCheckpoint().orElse(null));
      save(recorded);
    } else if (hasState) {
      recorded = rebalance.withState(control, saved, ownCheckpointOf(job).orElse(null));
      save(recorded);
    }
    return recorded;
  }

  /**
   * Null if the savepoint fails and the last checkpoint, which holds all that was acked, can stand
   * in. A job that is too broken to save must still be replaceable.
   */
  private @Nullable Restore savepointOf(Rebalance rebalance, Job job) {
    try {
      return new Restore(Workers.lastSavepoint(job), Set.of());
    } catch (ClusterException e) {
      if (hasUnseenCheckpoint(job)) {
        String notice = "The %s was called off: %s".formatted(rebalance.noun(), e.getMessage());
        job.control(
            rebalance.withState(controlOf(job), null).control().withNotice(notice).toBytes());
        deleteRecord(rebalance);
        throw runsAsBefore(rebalance, notice, e);
      }
      Console.LOG.warn("{} Its last checkpoint takes the savepoint's place.", e.getMessage(), e);
      return null;
    }
  }

  /**
   * Whether it has completed a checkpoint that cannot be found. Restoring an older one would lose
   * acked updates.
   */
  private static boolean hasUnseenCheckpoint(Job job) {
    return job.checkpoints().stream()
            .anyMatch(checkpoint -> checkpoint.stage() == CheckpointRecord.Stage.COMPLETED)
        && ownCheckpointOf(job).isEmpty();
  }

  private static Optional<Restore> ownCheckpointOf(Job job) {
    Restore start = Objects.requireNonNull(job.deployment().checkpointing()).restore();
    return job.lastCheckpoint().filter(found -> !found.equals(start));
  }

  /** The old job may have gone before its state was recorded. */
  private Rebalance withLatestStoredState(Rebalance rebalance) {
    Plan previous = RunningTopology.planOf(rebalance.previous());
    if (rebalance.stateTransfer().saved() != null || !previous.state().isCheckpointed()) {
      return rebalance;
    }
    SavedStates states = cluster.savedStates().asSetBy(rebalance.previousOptions());
    return rebalance.withState(
        rebalance.control(),
        states
            .latestIn(previous.checkpointFolder())
            .filter(path -> StateLayout.fromJson(states.layoutOf(path)).id().equals(rebalance.id()))
            .map(path -> new Restore(path, Set.of()))
            .orElseThrow(
                () ->
                    new ClusterException(
                        "Topology '%s' was lost during its %s, and this process finds no checkpoint of it. Kill it, and submit it again with --from-savepoint."
                            .formatted(rebalance.name(), rebalance.noun()),
                        null)));
  }

  private Job deployNext(Rebalance rebalance, LocalJars jars) {
    Control control = rebalance.control().withNotice(null);
    if (rebalance.stateTransfer().isUpgrade()) {
      control = control.withActive(false).withHandover(Control.Handover.TRIAL);
    }
    return deploy(
        rebalance.next(),
        rebalance.nextOptions(),
        control,
        jars,
        rebalance.stateTransfer().forNext());
  }

  /** The new jar takes no tuple before all of it has opened, so a rollback loses none. */
  private static void activateOnceOpen(Rebalance upgrade, Job next) {
    if (controlOf(next).handover() == Control.Handover.TRIAL) {
      Workers.awaitOpening(next);
      next.control(
          controlOf(next)
              .withActive(upgrade.control().active())
              .withHandover(Control.Handover.NONE)
              .toBytes());
    }
  }

  /** Rolls back to the previous plan, and returns the error for the user. */
  private ClusterException undo(
      Rebalance rebalance, @Nullable Job failed, LocalJars jars, ClusterException cause) {
    String notice =
        "The %s was undone, as its job could not start: %s"
            .formatted(rebalance.noun(), cause.getMessage());
    try {
      if (failed != null) {
        submitted.unfollow(rebalance.id());
        failed.cancel();
      }
      try {
        deployPrevious(rebalance, notice, jars, rebalance.stateTransfer().saved());
      } catch (ClusterException e) {
        if (rebalance.stateTransfer().fallback() == null) {
          throw e;
        }
        Console.LOG.warn("{} Trying its last checkpoint.", e.getMessage(), e);
        deployPrevious(rebalance, notice, jars, rebalance.stateTransfer().fallback());
      }
    } catch (ClusterException again) {
      return new ClusterException(
          ("Topology '%s' is down. Its new job could not start (%s), nor its old one (%s). It"
                  + " stays REBALANCING, and the server or the next command tries again until it"
                  + " runs or is killed.")
              .formatted(rebalance.name(), cause.getMessage(), again.getMessage()),
          again);
    }
    deleteRecord(rebalance);
    return runsAsBefore(rebalance, notice, cause);
  }

  private void deployPrevious(
      Rebalance rebalance, String notice, LocalJars jars, @Nullable Restore restore) {
    deploy(
        rebalance.previous(),
        rebalance.previousOptions(),
        rebalance.control().withNotice(notice),
        jars,
        restore);
  }

  private static ClusterException runsAsBefore(
      Rebalance rebalance, String notice, ClusterException cause) {
    return new ClusterException(
        "Topology '" + rebalance.name() + "' runs as before. " + notice, cause);
  }

  private Job deploy(
      Submission submission,
      Map<String, String> options,
      Control control,
      LocalJars jars,
      @Nullable Restore restore) {
    Control current = control.withBlobVersions(blobUse.versionsFor(submission));
    Job job =
        launcher.redeploy(RunningTopology.planOf(submission), options, current, jars, restore);
    submitted.follow(job);
    return job;
  }

  private static Control controlOf(Job job) {
    return Control.fromBytes(job.control());
  }

  void save(Rebalance rebalance) {
    StorageCalls.run("record the rebalance", () -> rebalance.save(cluster.storage()));
  }

  void deleteRecord(Rebalance rebalance) {
    StorageCalls.run("record the end of the rebalance", () -> rebalance.delete(cluster.storage()));
    if (rebalance.stateTransfer().isUpgrade()) {
      blobUse.deleteUnused(launcher.discard(Rebalance.nextJarsOf(rebalance.id())));
    }
  }
}
