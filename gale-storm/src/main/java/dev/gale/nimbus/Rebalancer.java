package dev.gale.nimbus;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Job;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import dev.gale.store.Claims;
import dev.gale.store.StorageCalls;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;

/** Replaces a topology's job by one with another plan, or failing that by one with the same. */
record Rebalancer(
    Topologies topologies, Launcher launcher, BlobUse blobUse, Errands errands, OwnTopologies own) {

  /** Lets the process that began a rebalance finish it, and so learn how it went. */
  private static final Duration HEAD_START = Duration.ofSeconds(2);

  /** Checks all that can be checked, deactivates the topology, and returns. */
  void begin(String id, RebalanceOptions options, Duration wait)
      throws NotAliveException, InvalidTopologyException, AuthorizationException {
    try (var unused = topologies.claim(id)) {
      RunningTopology topology = topologies.byId(id);
      Plan next = check(topology, options);
      Job job = Topologies.jobOf(topology);
      Map<String, String> nextOptions = topologies.cluster().admitSuccessor(job, next.workers());
      Rebalance rebalance =
          new Rebalance(
              id,
              topology.name(),
              Instant.now().plus(wait),
              job.submittedAt().toEpochMilli(),
              topology.submission(),
              next.submission(),
              job.flinkOptions(),
              nextOptions,
              Control.fromBytes(job.control()));
      save(rebalance);
      try {
        Topologies.send(topology, control -> control.withActive(false));
      } catch (ClusterException e) {
        delete(rebalance);
        throw e;
      }
      errands.own(id, rebalance.dueAt(), () -> finish(id, topologies.claim(id)));
    }
  }

  private Plan check(RunningTopology topology, RebalanceOptions options)
      throws InvalidTopologyException, AuthorizationException {
    try {
      Topologies.requireSettled(topology);
      Plan next = RebalancedPlan.of(topology.plan(), options);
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

  /** Sees a rebalance through, in case the process that began it does not. */
  void resume(RunningTopology topology) {
    String id = topology.id();
    topology
        .rebalance()
        .ifPresent(
            rebalance ->
                errands.adopt(
                    id,
                    rebalance.dueAt().plus(HEAD_START),
                    () -> topologies.tryClaim(id).ifPresent(claim -> finish(id, claim))));
  }

  private void finish(String id, Claims.Claim claim) {
    try (claim) {
      Optional<RunningTopology> topology = topologies.findById(id);
      Rebalance rebalance = topology.flatMap(RunningTopology::rebalance).orElse(null);
      if (rebalance == null || rebalance.dueAt().isAfter(Instant.now())) {
        return; // It was finished or called off, and another may have begun.
      }
      Job job = topology.flatMap(RunningTopology::job).orElse(null);
      if (job != null && !rebalance.replaces(job)) {
        delete(rebalance); // The new job runs already.
        return;
      }
      try (LocalJars jars = launcher.fetch(id)) {
        if (job != null) {
          rebalance = rebalance.carrying(Control.fromBytes(job.control()));
          save(rebalance);
          own.unfollow(id);
          job.cancel();
        }
        redeploy(rebalance, jars);
      }
    }
  }

  private void redeploy(Rebalance rebalance, LocalJars jars) {
    try {
      deploy(rebalance.next(), rebalance.nextOptions(), rebalance.control().withNotice(null), jars);
    } catch (ClusterException e) {
      throw undo(rebalance, jars, e);
    }
    delete(rebalance);
    Console.LOG.info("Topology '{}' is rebalanced.", rebalance.name());
  }

  /** Returns what to tell the user. */
  private ClusterException undo(Rebalance rebalance, LocalJars jars, ClusterException cause) {
    String notice = "The rebalance was undone, as its job could not start: " + cause.getMessage();
    try {
      deploy(
          rebalance.previous(),
          rebalance.previousOptions(),
          rebalance.control().withNotice(notice),
          jars);
    } catch (ClusterException again) {
      return new ClusterException(
          ("Topology '%s' is down. Its new job could not start (%s), nor its old one (%s). It"
                  + " stays REBALANCING, and the server or the next command tries again until it"
                  + " runs or is killed.")
              .formatted(rebalance.name(), cause.getMessage(), again.getMessage()),
          again);
    }
    delete(rebalance);
    return new ClusterException(
        "Topology '" + rebalance.name() + "' runs as before. " + notice, cause);
  }

  private void deploy(
      Submission submission, Map<String, String> options, Control control, LocalJars jars) {
    Control current = control.withBlobVersions(blobUse.versionsFor(submission));
    own.follow(launcher.redeploy(RunningTopology.planOf(submission), options, current, jars));
  }

  private void save(Rebalance rebalance) {
    StorageCalls.run("record the rebalance", () -> rebalance.save(storage()));
  }

  private void delete(Rebalance rebalance) {
    StorageCalls.run("record the end of the rebalance", () -> rebalance.delete(storage()));
  }

  private Storage storage() {
    return topologies.cluster().storage();
  }
}
