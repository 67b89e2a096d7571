package dev.gale.nimbus.topologies;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.store.Leases;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologyStatus;
import org.apache.storm.utils.WrappedNotAliveException;

/** The topologies on a cluster. It asks Flink and the storage each time, and remembers nothing. */
public record Topologies(Cluster cluster, Leases leases) {

  public static Topologies on(Cluster cluster) {
    return new Topologies(cluster, new Leases(cluster::storage));
  }

  public List<RunningTopology> all() {
    // A rebalance is recorded before its old job goes and until its new one is there, so one that
    // is missing from Flink's list is in the storage before or after.
    Map<String, Rebalance> before = rebalances();
    List<Job> jobs = cluster.jobs();
    Map<String, Rebalance> after = rebalances();
    Map<String, Rebalance> jobless = new HashMap<>(before);
    jobless.putAll(after);
    List<RunningTopology> all = new ArrayList<>();
    for (Job job : jobs) {
      String id = job.deployment().id();
      jobless.remove(id);
      all.add(new RunningTopology(job, after.get(id)));
    }
    jobless.values().forEach(rebalance -> all.add(new RunningTopology(rebalance)));
    return all;
  }

  public Optional<RunningTopology> findByName(String name) {
    return all().stream().filter(topology -> topology.name().equals(name)).findFirst();
  }

  public Optional<RunningTopology> findById(String id) {
    return all().stream().filter(topology -> topology.id().equals(id)).findFirst();
  }

  public RunningTopology byName(String name) throws NotAliveException {
    return findByName(name).orElseThrow(() -> notAlive(name));
  }

  public RunningTopology byId(String id) throws NotAliveException {
    return findById(id).orElseThrow(() -> notAlive(id));
  }

  /**
   * Locks the topology across processes. Take it before a change, and then look the topology up
   * again.
   */
  public Leases.Lease lease(String id) {
    return leases.take(subjectOf(id));
  }

  public Optional<Leases.Lease> tryLease(String id) {
    return leases.tryTake(subjectOf(id));
  }

  public void setActive(String id, boolean active) throws NotAliveException {
    try (var unused = lease(id)) {
      RunningTopology topology = byId(id);
      requireNoKillOrRebalance(topology);
      // A kill with a savepoint may have died halfway.
      send(topology, control -> control.withActive(active).withHandover(Control.Handover.NONE));
    }
  }

  public void change(String id, UnaryOperator<Control> change) throws NotAliveException {
    try (var unused = lease(id)) {
      send(byId(id), change);
    }
  }

  /** The caller holds the lease. Returns the new state. */
  public static Control send(RunningTopology topology, UnaryOperator<Control> change) {
    Job job = jobOf(topology);
    Control before = topology.control().orElseGet(() -> Control.fromBytes(job.control()));
    Control after = change.apply(before);
    if (!after.equals(before)) {
      job.control(after.toBytes());
    }
    return after;
  }

  public static Job jobOf(RunningTopology topology) {
    return topology
        .job()
        .orElseThrow(
            () ->
                new ClusterException(
                    "Topology '%s' is rebalancing and has no job now.".formatted(topology.name()),
                    null));
  }

  /** Refuses a topology that is being killed or rebalanced. */
  public static void requireNoKillOrRebalance(RunningTopology topology) {
    String status = topology.status();
    if (status.equals(TopologyStatus.KILLED.name())) {
      throw new RefusedException("Topology '" + topology.name() + "' is being killed.");
    }
    if (status.equals(TopologyStatus.REBALANCING.name())) {
      throw new RefusedException(
          "Topology '" + topology.name() + "' is rebalancing. Try again when that has ended.");
    }
  }

  /** What Flink runs can be listed and killed even while the storage is down. */
  private Map<String, Rebalance> rebalances() {
    try {
      return Rebalance.loadAll(cluster.storage());
    } catch (IOException e) {
      Console.LOG.warn("Cannot read the storage, so rebalances are not shown: {}", e.toString(), e);
      return Map.of();
    }
  }

  private static String subjectOf(String id) {
    return "the topology " + id;
  }

  private static NotAliveException notAlive(String nameOrId) {
    return new WrappedNotAliveException(nameOrId + " is not alive");
  }
}
