package dev.gale.nimbus.topologies;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.store.Leases;
import dev.gale.store.StorageCalls;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologyStatus;
import org.apache.storm.utils.WrappedNotAliveException;

/** The topologies on a cluster. It asks Flink and the storage each time, and remembers nothing. */
public record Topologies(Cluster cluster, Leases leases) {

  public static Topologies on(Cluster cluster) {
    return new Topologies(cluster, new Leases(cluster::storage));
  }

  public List<RunningTopology> all() {
    return eachOnce(everyJob());
  }

  /** Leaves out a topology's second job, such as the one that waits to replace its first. */
  public static List<RunningTopology> eachOnce(List<RunningTopology> everyJob) {
    Set<String> ids = new HashSet<>();
    return everyJob.stream().filter(topology -> ids.add(topology.id())).toList();
  }

  /** A topology that has two jobs is there twice. */
  public List<RunningTopology> everyJob() {
    // A rebalance is recorded before its old job goes and until its new one is there, so one that
    // is missing from Flink's list is in the storage before or after.
    Map<String, Rebalance> jobless = new HashMap<>(rebalances().byId());
    List<Job> jobs = cluster.jobs();
    Rebalance.Stored after = rebalances();
    jobless.putAll(after.byId());
    List<RunningTopology> all = new ArrayList<>();
    for (Job job : jobs) {
      String id = job.deployment().id();
      jobless.remove(id);
      all.add(new RunningTopology(job, after.byId().get(id), after.isDamaged(id)));
    }
    jobless.values().forEach(rebalance -> all.add(new RunningTopology(rebalance)));
    // Last, so that no look-up finds one.
    List<RunningTopology> strays = straysAmong(all);
    all.removeAll(strays);
    all.addAll(strays);
    return all;
  }

  /**
   * The jobs that a process deployed after it had lost its lease, and after another's had begun.
   */
  public static List<RunningTopology> straysAmong(List<RunningTopology> all) {
    return all.stream().collect(Collectors.groupingBy(RunningTopology::name)).values().stream()
        .filter(namesakes -> namesakes.size() > 1)
        .filter(
            namesakes ->
                namesakes.stream()
                    .anyMatch(each -> each.control().isPresent() && !each.isUnconfirmed()))
        .flatMap(List::stream)
        .filter(RunningTopology::isUnconfirmed)
        .toList();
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

  public Optional<Leases.Lease> leaseUnless(String id, BooleanSupplier isNeedless) {
    return leases.takeUnless(subjectOf(id), isNeedless);
  }

  public Optional<Leases.Lease> tryLease(String id) {
    return leases.tryTake(subjectOf(id));
  }

  /** Locks a name, and with it the stored jars of any topology that has or had that name. */
  public Leases.Lease leaseName(String name) {
    return leases.take(nameSubjectOf(name));
  }

  public Optional<Leases.Lease> tryLeaseName(String name, Duration wait) {
    return leases.tryTake(nameSubjectOf(name), wait);
  }

  public void setActive(String id, boolean active) throws NotAliveException {
    try (var lease = lease(id)) {
      RunningTopology topology = byId(id);
      requireNoKillOrRebalance(topology);
      lease.requireHeld();
      if (topology.isUnconfirmed()) {
        confirm(jobOf(topology), active);
      } else {
        // A kill with a savepoint may have died halfway.
        send(topology, control -> control.withActive(active).withHandover(Control.Handover.NONE));
      }
    }
  }

  /**
   * Lets a new job run. This fences a process that has lost its lease: the caller checks its lease
   * once the job is on Flink, so either that check fails or every later holder sees the job.
   */
  public void confirm(Job job, boolean active) {
    Control control = Control.fromBytes(job.control());
    if (control.isUnconfirmed() && control.killAt() != null) {
      throw new ClusterException(
          "Topology '%s' was killed as it started.".formatted(job.deployment().name()), null);
    }
    if (control.isUnconfirmed()) {
      if (cluster.hosting() != Hosting.EMBEDDED) {
        StorageCalls.run("record the start", () -> LastRun.record(cluster.storage(), job));
      }
      job.control(control.withActive(active).withHandover(Control.Handover.NONE).toBytes());
    }
  }

  public void change(String id, UnaryOperator<Control> change) throws NotAliveException {
    try (var lease = lease(id)) {
      RunningTopology topology = byId(id);
      lease.requireHeld();
      send(topology, change);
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
  private Rebalance.Stored rebalances() {
    try {
      return Rebalance.loadAll(cluster.storage());
    } catch (IOException e) {
      Console.LOG.warn("Cannot read the storage, so rebalances are not shown: {}", e.toString(), e);
      return Rebalance.Stored.NONE;
    }
  }

  private static String subjectOf(String id) {
    return "the topology " + id;
  }

  private static String nameSubjectOf(String name) {
    return "the name " + name;
  }

  private static NotAliveException notAlive(String nameOrId) {
    return new WrappedNotAliveException(nameOrId + " is not alive");
  }
}
