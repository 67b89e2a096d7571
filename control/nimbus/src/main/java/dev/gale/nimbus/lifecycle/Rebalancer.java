package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.NamedClasses;
import dev.gale.nimbus.admission.RebalanceWarnings;
import dev.gale.nimbus.admission.RebalancedPlan;
import dev.gale.nimbus.admission.WorkerJvm;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.StateTransfer;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.Plan;
import dev.gale.plan.StateLayout;
import dev.gale.store.Leases;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;

/** Accepts rebalances and upgrades, and sees that some process finishes each. */
public record Rebalancer(
    Topologies topologies,
    Launcher launcher,
    BlobUse blobUse,
    ScheduledOperations operations,
    SubmittedTopologies submitted) {
  /** Lets the process that began a rebalance finish it, and so learn how it went. */
  private static final Duration HEAD_START = Duration.ofSeconds(2);

  /** Checks all that can be checked, deactivates the topology, and returns. */
  public void begin(String id, RebalanceOptions options, Duration wait)
      throws NotAliveException, InvalidTopologyException, AuthorizationException {
    try (var unused = topologies.lease(id)) {
      RunningTopology topology = topologies.byId(id);
      Rebalance rebalance =
          record(topology, check(topology, options), wait, StateTransfer.SAME_JARS);
      operations.schedule(id, rebalance.dueAt(), () -> finish(id, topologies.lease(id)));
    }
  }

  private Plan check(RunningTopology topology, RebalanceOptions options)
      throws InvalidTopologyException, AuthorizationException {
    try {
      Topologies.requireNoKillOrRebalance(topology);
      Plan next = RebalancedPlan.of(topology.plan(), options);
      if (!next.state().managed().equals(topology.plan().state().managed())) {
        throw new RefusedException(
            "The new config changes where its state is kept. Use 'gale upgrade' for that.");
      }
      WorkerJvm.check(topologies.cluster().hosting(), next).forEach(Console.LOG::warn);
      RebalanceWarnings.of(options, next.taskToComponent().values()).forEach(Console.LOG::warn);
      blobUse.checkLinks(next);
      try (LocalJars jars = launcher.fetch(topology.id())) {
        NamedClasses.check(next.submission(), jars);
      }
      return next;
    } catch (RefusedException | InvalidTopologyException e) {
      throw Admission.refusal("rebalance", topology.name(), e);
    }
  }

  /** Returns once {@code next} runs in the place of the topology whose id it has. */
  public void upgrade(Plan next, LocalJars jars, Set<String> dropped, Duration wait)
      throws AuthorizationException {
    String id = next.id();
    try (var unused = topologies.lease(id)) {
      RunningTopology topology =
          topologies.findById(id).orElseThrow(() -> new RefusedException("It has just ended."));
      Topologies.requireNoKillOrRebalance(topology);
      StateLayout.of(topology.plan()).checkSuccessor(StateLayout.of(next), dropped);
      blobUse.checkLinks(next);
      launcher.fetch(id).close(); // A rollback needs the old jars.
      launcher.keep(
          Rebalance.nextJarsOf(id), jars, BlobUse.ownBlobsOf(next.submission().topology()));
      Rebalance upgrade =
          record(topology, next, wait, new StateTransfer(true, dropped, null, null));
      Job job = Topologies.jobOf(topology);
      Workers.drain(job, upgrade.dueAt());
      replacement().finish(upgrade, job);
    }
  }

  private Rebalance record(
      RunningTopology topology, Plan next, Duration wait, StateTransfer stateTransfer) {
    Job job = Topologies.jobOf(topology);
    Rebalance rebalance =
        new Rebalance(
            topology.id(),
            topology.name(),
            Instant.now().plus(wait),
            job.submittedAt().toEpochMilli(),
            topology.submission(),
            next.submission(),
            job.flinkOptions(),
            topologies.cluster().admitSuccessor(job, next.workers()),
            Control.fromBytes(job.control()),
            stateTransfer);
    replacement().save(rebalance);
    try {
      Topologies.send(topology, control -> control.withActive(false));
    } catch (ClusterException e) {
      replacement().deleteRecord(rebalance);
      throw e;
    }
    return rebalance;
  }

  /** Schedules the end of a rebalance, in case the process that accepted it has died. */
  public void adoptRebalance(RunningTopology topology) {
    String id = topology.id();
    topology
        .rebalance()
        .ifPresent(
            rebalance ->
                operations.adopt(
                    id,
                    rebalance.dueAt().plus(HEAD_START),
                    () -> topologies.tryLease(id).ifPresent(lease -> finish(id, lease))));
  }

  private void finish(String id, Leases.Lease lease) {
    try (lease) {
      Optional<RunningTopology> topology = topologies.findById(id);
      // Otherwise it was finished or called off, and another may have begun.
      topology
          .flatMap(RunningTopology::rebalance)
          .filter(rebalance -> !rebalance.dueAt().isAfter(Instant.now()))
          .ifPresent(
              rebalance ->
                  replacement()
                      .finish(rebalance, topology.flatMap(RunningTopology::job).orElse(null)));
    }
  }

  private JobReplacement replacement() {
    return new JobReplacement(topologies.cluster(), launcher, blobUse, submitted);
  }
}
