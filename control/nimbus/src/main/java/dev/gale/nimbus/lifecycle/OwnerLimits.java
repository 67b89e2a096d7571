package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.GaleKeys;
import dev.gale.config.OwnerLimit;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.JvmSettings;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import dev.gale.store.Leases;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.jspecify.annotations.Nullable;

/** Holds each owner's topologies together to {@link OwnerLimit#KEY}. Thread-safe. */
record OwnerLimits(Map<String, Object> clusterConf, Topologies topologies) {

  private record Use(long workers, long heapMb) {
    static final Use NONE = new Use(0, 0);

    static Use of(Plan plan) {
      return new Use(plan.workers(), (long) plan.workers() * JvmSettings.setupOf(plan).heapMb());
    }

    /** A rebalance may end either way. */
    static Use of(RunningTopology topology) {
      Use now = of(topology.plan());
      Use next = topology.rebalance().map(it -> of(RunningTopology.planOf(it.next()))).orElse(now);
      return new Use(Math.max(now.workers, next.workers), Math.max(now.heapMb, next.heapMb));
    }

    Use plus(Use other) {
      return new Use(workers + other.workers, heapMb + other.heapMb);
    }
  }

  /** Otherwise a heap that the topology has not named could grow beyond what is counted. */
  Plan withFixedHeap(Plan plan) {
    if (limitOf(plan).heapMb() == null) {
      return plan;
    }
    Map<String, Object> conf = new HashMap<>(plan.submission().conf());
    conf.put(GaleKeys.WORKER_HEAP_FIXED, true);
    return RunningTopology.planOf(new Submission(conf, plan.submission().topology()));
  }

  /** Keeps the owner's other requests from taking the same room. Null if there is no limit. */
  Leases.@Nullable Lease leaseOwnerOf(Plan plan) {
    OwnerLimit limit = limitOf(plan);
    return limit.workers() == null && limit.heapMb() == null
        ? null
        : topologies.leases().take("the limits of " + ownerOf(plan));
  }

  /** An owner who is over a limit, as after it was lowered, may do all that takes no more. */
  void check(String action, Plan plan) throws InvalidTopologyException {
    OwnerLimit limit = limitOf(plan);
    if (limit.workers() == null && limit.heapMb() == null) {
      return;
    }
    Use others = Use.NONE;
    Use replaced = Use.NONE;
    for (RunningTopology topology : topologies.all()) {
      if (ownerOf(topology.plan()).equals(ownerOf(plan))) {
        if (topology.name().equals(plan.name())) {
          replaced = Use.of(topology);
        } else {
          others = others.plus(Use.of(topology));
        }
      }
    }
    Use wanted = Use.of(plan);
    if (wanted.workers > replaced.workers) {
      require(action, plan, "workers", limit.workers(), others.workers, wanted.workers);
    }
    if (wanted.heapMb > replaced.heapMb) {
      require(action, plan, "MB of heap", limit.heapMb(), others.heapMb, wanted.heapMb);
    }
  }

  private static void require(
      String action, Plan plan, String unit, @Nullable Long limit, long used, long wanted)
      throws InvalidTopologyException {
    if (limit != null && used + wanted > limit) {
      throw Admission.refusal(
          action,
          plan.name(),
          new RefusedException(
              "It needs %d %s, and the other topologies of %s have %d. %s allows them %d in all."
                  .formatted(wanted, unit, ownerOf(plan), used, OwnerLimit.KEY, limit)));
    }
  }

  private OwnerLimit limitOf(Plan plan) {
    boolean isEmbedded = topologies.cluster().hosting() == Hosting.EMBEDDED;
    return OwnerLimit.of(ownerOf(plan), isEmbedded ? null : clusterConf.get(OwnerLimit.KEY));
  }

  private static String ownerOf(Plan plan) {
    return String.valueOf(plan.submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER));
  }
}
