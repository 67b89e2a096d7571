package dev.gale.nimbus.lifecycle;

import static dev.gale.control.Control.Handover.STANDBY;
import static dev.gale.control.Control.Handover.TRIAL;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.CheckpointRecord;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Restore;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.Rebalance.Phase;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.StateLayout;
import dev.gale.plan.Submission;
import dev.gale.store.Leases;
import dev.gale.store.StorageCalls;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a topology's job by one with another plan, or failing that by one with the same, and
 * hands its state on. It goes through the phases of a {@link Rebalance}, and any process that holds
 * the lease can go on from where another died. For one thread, and one attempt.
 */
final class JobReplacement {
  private final Topologies topologies;
  private final Launcher launcher;
  private final BlobUse blobUse;
  private final SubmittedTopologies submitted;
  private final Leases.Lease lease;
  private Rebalance rebalance;

  /** The one that the topology has now, if any. */
  private @Nullable Job job;

  /** One with the next plan that has started already, until it takes the old one's place. */
  private @Nullable Job standby;

  JobReplacement(Rebalancer owner, Leases.Lease lease, Rebalance rebalance, @Nullable Job job) {
    topologies = owner.topologies();
    launcher = owner.launcher();
    blobUse = owner.blobUse();
    submitted = owner.submitted();
    this.lease = lease;
    this.rebalance = rebalance;
    this.job = job;
  }

  void offer(@Nullable Job started) {
    standby = started;
  }

  /** Stores the record, and deactivates the old job. */
  void begin(RunningTopology topology) {
    lease.requireHeld();
    write();
    try {
      Topologies.send(topology, control -> control.withActive(false));
    } catch (ClusterException e) {
      deleteRecord();
      throw e;
    }
  }

  /** Returns once the new job runs. Throws {@link ClusterException} with any other outcome. */
  void finish() {
    if (isUpgrade()
        && job != null
        && !rebalance.replaces(job)
        && isConfirmed(job)
        && !launcher.keeps(Rebalance.nextJarsOf(rebalance.id()))) {
      deleteRecord(); // A process that had lost its lease wrote it again after the end.
      return;
    }
    try (LocalJars oldJars = launcher.fetch(rebalance.id());
        LocalJars newJars =
            isUpgrade() ? launcher.fetch(Rebalance.nextJarsOf(rebalance.id())) : null) {
      catchUpWithJob();
      ClusterException failure = null;
      while (true) {
        switch (rebalance.phase()) {
          case DRAINING -> saveState();
          case STOPPING -> stopOldJob();
          case STARTING -> {
            failure = startNext(newJars == null ? oldJars : newJars);
            if (failure == null) {
              conclude(newJars);
              return;
            }
            giveUpOnNext(failure);
          }
          case UNDOING -> throw undo(oldJars, failure);
        }
      }
    }
  }

  /** The job that this attempt has now, which after a lost lease may be a stray. */
  Optional<Job> job() {
    return Optional.ofNullable(job);
  }

  /** The record may be behind the job: the first release stored no phase. */
  private void catchUpWithJob() {
    if (job == null || rebalance.replaces(job)) {
      return;
    }
    Control control = controlOf(job);
    Phase itsPhase = control.notice() == null ? Phase.STARTING : Phase.UNDOING;
    if (rebalance.phase() == itsPhase) {
      return;
    }
    if (control.isUnconfirmed() && rebalance.phase().compareTo(Phase.STARTING) >= 0) {
      cancelJob(); // A process that had lost its lease deployed it.
    } else {
      rebalance = withNotice(control.notice()).in(itsPhase);
    }
    Checkpointing its = job == null ? null : job.deployment().checkpointing();
    if (rebalance.stateTransfer().saved() == null && its != null && its.restore() != null) {
      rebalance = rebalance.withState(new Restore(its.restore().path(), Set.of()), null);
    }
  }

  private void saveState() {
    if (job != null) {
      rebalance = rebalance.withState(isCheckpointed() ? savepointOf(job) : null, null);
      rebalance = rebalance.withControl(controlOf(job));
    }
    enter(Phase.STOPPING);
  }

  /**
   * Null if the savepoint fails and the last checkpoint, which holds all that was acked, can stand
   * in. A job that is too broken to save must still be replaceable.
   */
  private @Nullable Restore savepointOf(Job old) {
    lease.requireHeld();
    try {
      return new Restore(Workers.lastSavepoint(old), Set.of());
    } catch (ClusterException e) {
      lease.requireHeld();
      if (hasUnseenCheckpoint(old)) {
        throw callOff(String.valueOf(e.getMessage()), e);
      }
      Console.LOG.warn("{} Its last checkpoint takes the savepoint's place.", e.getMessage(), e);
      return null;
    }
  }

  /** Lets the old job run on, and returns the error for the user. */
  ClusterException callOff(String why, @Nullable ClusterException cause) {
    Job old = Objects.requireNonNull(job);
    String notice = "The %s was called off: %s".formatted(rebalance.noun(), why);
    lease.requireHeld();
    old.control(rebalance.withControl(controlOf(old)).control().withNotice(notice).toBytes());
    deleteRecord();
    return runsAsBefore(notice, cause);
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

  private void stopOldJob() {
    Job old = job;
    cancelJob();
    Restore saved = rebalance.stateTransfer().saved();
    if (isCheckpointed() && old != null) {
      rebalance =
          saved == null
              ? rebalance.withState(old.lastCheckpoint().orElse(null), null)
              : rebalance.withState(saved, ownCheckpointOf(old).orElse(null));
    } else if (isCheckpointed() && saved == null) {
      rebalance = rebalance.withState(latestStoredState(), null);
    }
    enter(Phase.STARTING);
  }

  /** For an old job that went before its state was recorded. */
  private Restore latestStoredState() {
    SavedStates states = topologies.cluster().savedStates().asSetBy(rebalance.previousOptions());
    return states
        .latestIn(RunningTopology.planOf(rebalance.previous()).checkpointFolder())
        .filter(path -> StateLayout.fromJson(states.layoutOf(path)).id().equals(rebalance.id()))
        .map(path -> new Restore(path, Set.of()))
        .orElseThrow(
            () ->
                new ClusterException(
                    "Topology '%s' was lost during its %s, and this process finds no checkpoint of it. Kill it, and submit it again with --from-savepoint."
                        .formatted(rebalance.name(), rebalance.noun()),
                    null));
  }

  /** Returns why it cannot start, or null if it has. */
  private @Nullable ClusterException startNext(LocalJars jars) {
    if (job == null && standby != null && !standby.termination().isDone()) {
      job = standby;
    }
    standby = null;
    try {
      Job next =
          start(
              rebalance.next(),
              rebalance.nextOptions(),
              withNotice(null).control().withHandover(isUpgrade() ? TRIAL : STANDBY),
              jars,
              rebalance.stateTransfer().forNext());
      if (controlOf(next).handover() == TRIAL) {
        // The new jar takes no tuple before all of it has opened, so a rollback loses none.
        Workers.awaitOpening(next);
      }
      return null;
    } catch (ClusterException e) {
      return e;
    }
  }

  private void conclude(@Nullable LocalJars newJars) {
    confirmJob();
    if (newJars != null) {
      lease.requireHeld();
      launcher.keep(rebalance.id(), newJars, BlobUse.ownBlobsOf(rebalance.next().topology()));
    }
    deleteRecord();
    if (newJars != null) {
      blobUse.deleteUnused(BlobUse.ownBlobsOf(rebalance.previous().topology()));
    }
    Console.LOG.info("Topology '{}' is {}d.", rebalance.name(), rebalance.noun());
  }

  private void giveUpOnNext(ClusterException failure) {
    if (job != null && isConfirmed(job)) {
      throw failure; // It may have acked tuples that the saved state lacks.
    }
    cancelJob();
    rebalance =
        withNotice(
            "The %s was undone, as its job could not start: %s"
                .formatted(rebalance.noun(), failure.getMessage()));
    enter(Phase.UNDOING);
  }

  /** Starts the previous plan, and returns the error for the user. */
  private ClusterException undo(LocalJars jars, @Nullable ClusterException cause) {
    String notice = String.valueOf(rebalance.control().notice());
    try {
      try {
        startPrevious(jars, rebalance.stateTransfer().saved());
      } catch (ClusterException e) {
        if (rebalance.stateTransfer().fallback() == null || job != null) {
          throw e;
        }
        Console.LOG.warn("{} Trying its last checkpoint.", e.getMessage(), e);
        startPrevious(jars, rebalance.stateTransfer().fallback());
      }
    } catch (ClusterException again) {
      if (job == null || !isConfirmed(job)) {
        cancelJob();
        enter(Phase.STARTING); // By the next attempt, the new job's obstacle may be gone.
      }
      return new ClusterException(
          ("Topology '%s' is down. Its new job could not start (%s), nor its old one (%s). It"
                  + " stays REBALANCING, and the server or the next command tries again until it"
                  + " runs or is killed.")
              .formatted(
                  rebalance.name(),
                  cause == null ? notice : cause.getMessage(),
                  again.getMessage()),
          again);
    }
    confirmJob();
    deleteRecord();
    return runsAsBefore(notice, cause);
  }

  private void startPrevious(LocalJars jars, @Nullable Restore restore) {
    start(
        rebalance.previous(),
        rebalance.previousOptions(),
        rebalance.control().withHandover(STANDBY),
        jars,
        restore);
  }

  private ClusterException runsAsBefore(String notice, @Nullable ClusterException cause) {
    return new ClusterException(
        "Topology '" + rebalance.name() + "' runs as before. " + notice, cause);
  }

  /** Deploys an inactive job, unless an earlier attempt has, and waits for its workers. */
  private Job start(
      Submission submission,
      Map<String, String> options,
      Control control,
      LocalJars jars,
      @Nullable Restore restore) {
    if (job == null) {
      Control first = control.withActive(false).withBlobVersions(blobUse.versionsFor(submission));
      requireInCharge();
      job = launcher.redeploy(RunningTopology.planOf(submission), options, first, jars, restore);
    } else if (controlOf(job).isUnconfirmed()) {
      job.awaitStart();
    }
    return Objects.requireNonNull(job);
  }

  private void confirmJob() {
    Job started = Objects.requireNonNull(job);
    requireInCharge();
    topologies.confirm(started, rebalance.control().active());
    submitted.follow(started);
  }

  /** One that does not answer may be, unless it has ended. */
  private static boolean isConfirmed(Job job) {
    return !job.termination().isDone() && !new RunningTopology(job, null).isUnconfirmed();
  }

  private void cancelJob() {
    Job ending = job;
    if (ending != null) {
      lease.requireHeld();
      submitted.unfollow(rebalance.id());
      ending.cancel();
      job = null;
    }
  }

  private void enter(Phase phase) {
    requireInCharge();
    rebalance = rebalance.in(phase);
    write();
  }

  /** A kill does not wait for the lease while a job starts. It deletes the record. */
  private void requireInCharge() {
    if (!StorageCalls.get(
        "read the rebalance", () -> Rebalance.isStored(storage(), rebalance.id()))) {
      lease.requireHeld();
      throw new ClusterException(
          "Topology '%s' was killed during its %s.".formatted(rebalance.name(), rebalance.noun()),
          null);
    }
    lease.requireHeld();
  }

  private void write() {
    StorageCalls.run("record the rebalance", () -> rebalance.save(storage()));
  }

  private void deleteRecord() {
    lease.requireHeld();
    StorageCalls.run(
        "record the end of the rebalance", () -> Rebalance.delete(storage(), rebalance.id()));
    if (isUpgrade()) {
      blobUse.deleteUnused(launcher.discard(Rebalance.nextJarsOf(rebalance.id())));
    }
  }

  private Rebalance withNotice(@Nullable String notice) {
    return rebalance.withControl(rebalance.control().withNotice(notice));
  }

  private boolean isUpgrade() {
    return rebalance.stateTransfer().isUpgrade();
  }

  private boolean isCheckpointed() {
    return RunningTopology.planOf(rebalance.previous()).state().isCheckpointed();
  }

  private Storage storage() {
    return topologies.cluster().storage();
  }

  private static Control controlOf(Job job) {
    return Control.fromBytes(job.control());
  }
}
