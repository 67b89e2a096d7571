package dev.gale.nimbus.lifecycle;

import dev.gale.blob.Upload;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.state.Restore;
import dev.gale.config.GaleKeys;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.NamedClasses;
import dev.gale.nimbus.admission.WorkerJvm;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.Plan;
import dev.gale.store.StorageCalls;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.jspecify.annotations.Nullable;

/** Starts and ends topologies. Thread-safe, and a slow topology holds up no other. */
public final class Lifecycle {
  private final Topologies topologies;
  private final Launcher launcher;
  private final BlobUse blobUse;
  private final ScheduledOperations operations;
  private final SubmittedTopologies submitted = new SubmittedTopologies(this::cleanUpSoon);

  public Lifecycle(
      Topologies topologies, Launcher launcher, BlobUse blobUse, ScheduledOperations operations) {
    this.topologies = topologies;
    this.launcher = launcher;
    this.blobUse = blobUse;
    this.operations = operations;
  }

  public SubmittedTopologies submitted() {
    return submitted;
  }

  /** What to do with a new topology's jars, once both have been checked. */
  public interface JarAction {
    void accept(LocalJars jars) throws AlreadyAliveException, AuthorizationException;
  }

  public void start(Plan plan, Control control, @Nullable Upload jar, @Nullable Restore restore)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    withCheckedJars(
        "run",
        plan,
        jar,
        jars -> {
          try (var unused = topologies.leases().take("the name " + plan.name())) {
            if (isTaken(plan.name())) {
              throw new WrappedAlreadyAliveException(plan.name() + " is already active");
            }
            blobUse.checkLinks(plan);
            sweep(topologies.all()); // Without a server, only a submit cleans up.
            deploy(
                plan,
                control.withBlobVersions(blobUse.versionsFor(plan.submission())),
                jars,
                restore);
          }
        });
  }

  /**
   * Gathers and checks the jars, and runs {@code then}. A refusal names {@code action}, such as
   * "run".
   */
  public void withCheckedJars(String action, Plan plan, @Nullable Upload jar, JarAction then)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    submitted.beginStart(plan.id());
    StormTopology topology = plan.submission().topology();
    List<String> ownBlobs = List.of();
    try {
      blobUse.checkDependencies(topology);
      ownBlobs = BlobUse.ownBlobsOf(topology); // After the check, so the caller may delete these.
      try (LocalJars jars = launcher.gather(jar, BlobUse.dependenciesOf(topology))) {
        NamedClasses.check(plan.submission(), jars);
        WorkerJvm.check(topologies.cluster().hosting(), plan).forEach(Console.LOG::warn);
        then.accept(jars);
      }
    } catch (RefusedException e) {
      throw Admission.refusal(action, plan.name(), e);
    } catch (RuntimeException e) {
      // StormSubmitter deletes them only after the exceptions that Thrift declares.
      try {
        blobUse.deleteUnused(ownBlobs);
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    } finally {
      submitted.endStart(plan.id());
    }
  }

  private void deploy(Plan plan, Control control, LocalJars jars, @Nullable Restore restore) {
    Optional<String> notice = restore == null ? noticeOfLeftState(plan) : Optional.empty();
    notice.ifPresent(text -> Console.LOG.warn("{}: {}", plan.name(), text));
    Job job;
    try {
      launcher.keep(plan.id(), jars, BlobUse.ownBlobsOf(plan.submission().topology()));
      job = launcher.deploy(plan, control.withNotice(notice.orElse(null)), jars, restore);
    } catch (RuntimeException e) {
      launcher.discard(plan.id());
      throw e;
    }
    Console.LOG.info(
        "Topology '{}' is {}.", plan.name(), control.active() ? "running" : "inactive");
    if (!submitted.started(job) && launcher.isEmbedded()) {
      job.cancel();
      throw SubmittedTopologies.closed();
    }
    blobUse.announceTo(new RunningTopology(job, null)); // A blob may have changed meanwhile.
  }

  /** A fresh submit starts empty, as on Storm, but its user may have expected otherwise. */
  private Optional<String> noticeOfLeftState(Plan plan) {
    return plan.state().managed().isEmpty()
        ? Optional.empty()
        : topologies
            .cluster()
            .savedStates()
            .latestIn(plan.checkpointFolder())
            .map(
                path ->
                    "It started with empty state. To go on from its last run instead, submit it with --from-savepoint '"
                        + path
                        + "'");
  }

  public String savepoint(RunningTopology topology, @Nullable String directory) {
    return checkpointedJobOf(topology).savepoint(directory);
  }

  /**
   * Returns the savepoint once the job has ended. If that fails, the topology runs as before. No
   * lease is held meanwhile, so a topology that is too stuck to be saved can still be killed.
   */
  public String killWithSavepoint(String id, Duration wait, @Nullable String directory)
      throws NotAliveException {
    RunningTopology topology = topologies.byId(id);
    Job job = checkpointedJobOf(topology);
    boolean wasActive = Control.fromBytes(job.control()).active();
    topologies.setActive(id, false);
    String path;
    try {
      Workers.drain(job, Instant.now().plus(wait));
      topologies.change(id, control -> control.withHandover(Control.Handover.SAVING));
      path = job.savepoint(directory);
    } catch (ClusterException e) {
      topologies.setActive(id, wasActive);
      throw new ClusterException(
          "Topology '%s' runs as before. %s".formatted(topology.name(), e.getMessage()), e);
    }
    try (var unused = topologies.lease(id)) {
      RunningTopology now = topologies.byId(id);
      Topologies.requireNoKillOrRebalance(now);
      if (now.control()
          .filter(control -> control.handover() == Control.Handover.SAVING)
          .isEmpty()) {
        throw new RefusedException(
            "Another command changed '%s' while it was saved, so it runs on."
                .formatted(topology.name()));
      }
      stop(now);
    }
    return path;
  }

  private static Job checkpointedJobOf(RunningTopology topology) {
    if (!topology.plan().state().isCheckpointed()) {
      throw new RefusedException(
          "Topology '%s' has no managed state, so there is nothing to save. To save its position in Kafka, submit it with -c %s=true."
              .formatted(topology.name(), GaleKeys.CHECKPOINT_ACKS));
    }
    return Topologies.jobOf(topology);
  }

  /** A kill that is overdue is finished first, so that it frees the name. */
  public boolean isTaken(String name) {
    Optional<RunningTopology> holder = topologies.findByName(name);
    if (holder.flatMap(RunningTopology::killAt).filter(Instant.now()::isAfter).isPresent()) {
      stop(holder.get());
      return false;
    }
    return holder.isPresent();
  }

  /** Deactivates the topology now, and cancels its job after {@code wait}. */
  public void kill(String id, Duration wait) throws NotAliveException {
    try (var unused = topologies.lease(id)) {
      RunningTopology topology = topologies.byId(id);
      topology
          .rebalance()
          .ifPresent(
              rebalance ->
                  StorageCalls.run(
                      "call off the rebalance",
                      () -> rebalance.delete(topologies.cluster().storage())));
      operations.schedule(id, markKilled(topology, wait), () -> stop(topology));
    }
  }

  private static Instant markKilled(RunningTopology topology, Duration wait) {
    if (topology.job().isEmpty()) {
      return Instant.now();
    }
    Instant deadline = Instant.now().plus(wait);
    try {
      Instant earliest = Topologies.send(topology, control -> control.killedAt(deadline)).killAt();
      return earliest == null ? deadline : earliest;
    } catch (ClusterException e) {
      Console.LOG.warn("Could not deactivate '{}': {}", topology.name(), e.getMessage(), e);
      return deadline;
    }
  }

  /** Schedules the end of a kill, in case the process that accepted it has died. */
  public void adoptKill(RunningTopology topology) {
    topology.killAt().ifPresent(at -> operations.adopt(topology.id(), at, () -> stop(topology)));
  }

  private void stop(RunningTopology topology) {
    try {
      topology.job().ifPresent(Job::cancel);
    } catch (ClusterException e) {
      if (topologies.findById(topology.id()).isPresent()) { // Else another process was quicker.
        throw e;
      }
    }
    submitted.ended(topology.id(), null);
    operations.dropWaiting(topology.id());
    launcher.discard(topology.id());
    blobUse.deleteUnused(BlobUse.ownBlobsOf(topology.submission().topology()));
  }

  /** Deletes what is left of topologies that ended while no Gale process followed them. */
  public void sweep(List<RunningTopology> running) {
    blobUse.deleteUnused(launcher.sweep(running));
  }

  /** A job also ends when another process rebalances it, and then the jars are still needed. */
  private void cleanUpSoon(String id) {
    operations.adopt(
        id,
        Instant.now(),
        () -> {
          if (topologies.findById(id).isEmpty()) {
            operations.dropWaiting(id);
            blobUse.deleteUnused(launcher.discard(id));
          }
        });
  }

  /** An embedded cluster ends with this process, so its topologies are killed. Others run on. */
  public void close(Duration wait) throws InterruptedException {
    List<String> ids = submitted.close();
    if (!ids.isEmpty() && launcher.isEmbedded()) {
      for (String id : ids) {
        try {
          kill(id, wait);
        } catch (NotAliveException ended) {
          submitted.ended(id, null);
        }
      }
      try {
        operations.await();
      } catch (ClusterException e) {
        submitted.close().forEach(id -> submitted.ended(id, e));
      }
    }
    submitted.unfollowAll();
    operations.close();
  }
}
