package dev.gale.faults;

import com.acme.audit.Audited;
import dev.gale.bench.process.Await;
import dev.gale.faults.cluster.ClusterProcess;
import dev.gale.faults.cluster.Namespaces;
import dev.gale.faults.cluster.OnGale;
import dev.gale.faults.cluster.Workload;
import dev.gale.support.Build;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Brings faults about. */
final class FaultInjector {
  /** The journal's entries for the stages of a rebalance or upgrade. */
  private static final List<String> STEPS = List.of("deactivate", "cleanup", "prepare");

  private final Workload workload;
  private final @Nullable Namespaces namespaces;
  private final Random random;
  private final PrintStream log;
  private @Nullable BadNeighbour neighbour;
  private int rebalances;

  FaultInjector(
      Workload workload, @Nullable Namespaces namespaces, Random random, PrintStream log) {
    this.workload = workload;
    this.namespaces = namespaces;
    this.random = random;
    this.log = log;
  }

  /** What must be so before the fault's figures are taken. */
  void prepare(Fault fault) throws Exception {
    if (!Fault.ofNeighbour().contains(fault)) {
      killNeighbour(); // It would make the TaskManagers uneven.
    } else if (neighbour == null) {
      workload.awaitWhole();
      neighbour = BadNeighbour.submit(gale(), workload);
    }
    switch (fault) {
      case BOLT_EXCEPTION,
          SHORT_WORKER_FREEZE,
          BROKER_RESTART,
          CHECKPOINTS_FULL,
          CHECKPOINTS_UNWRITABLE -> {} // These may meet a process that is still starting.
      case SHORT_PARTITION, LONG_PARTITION, LONG_TASK_MANAGER_FREEZE -> spreadWorkers();
      case TASK_MANAGER_KILL -> {
        awaitWhole();
        if (random.nextBoolean()) { // Otherwise it may take both workers at once.
          spreadWorkers();
        }
      }
      default -> awaitWhole();
    }
    Thread.sleep(random.nextInt(500));
  }

  /** Returns when the fault is over, which may be before the topologies have recovered. */
  void inject(Fault fault) throws Exception {
    switch (fault) {
      case BOLT_EXCEPTION -> crashBolts();
      case WORKER_KILL -> workerOf(stateless()).kill();
      case TASK_MANAGER_KILL -> taskManagerOf(stateless()).kill();
      case MASTER_KILL -> {
        workload.cluster().killMaster();
        workload.awaitActive();
      }
      case SERVER_KILL -> {
        gale().daemon(OnGale.SERVER).kill();
        workload.awaitActive();
      }
      case ZOOKEEPER_KILL -> {
        gale().daemon(OnGale.ZOOKEEPER).kill();
        workload.awaitWhole();
        workload.awaitActive();
      }
      case SHORT_WORKER_FREEZE, LONG_WORKER_FREEZE -> workerOf(stateless()).freeze(fault.length());
      case SHORT_TASK_MANAGER_FREEZE -> taskManagerOf(stateless()).freeze(fault.length());
      case LONG_TASK_MANAGER_FREEZE -> {
        taskManagerOf(stateless()).freeze(fault.length());
        workload.awaitWhole();
      }
      case SHORT_MASTER_FREEZE -> gale().daemon(OnGale.JOB_MANAGER).freeze(fault.length());
      case LONG_MASTER_FREEZE -> {
        gale().daemon(OnGale.JOB_MANAGER).freeze(fault.length());
        workload.awaitFlow(); // It does not know at once that it has lost its lead.
        workload.awaitWhole();
        workload.awaitActive();
      }
      case SHORT_PARTITION, LONG_PARTITION ->
          namespaces().partition(senders(workload.topologies()), fault.length());
      case BROKER_RESTART -> workload.kafka().killAndRestart();
      case CHECKPOINTS_FULL -> namespaces().keepSmallDiskFull(fault.length());
      case CHECKPOINTS_UNWRITABLE, KILL_WITHOUT_CHECKPOINTS -> {
        try (var unused = gale().checkpoints().takeAway()) {
          if (fault == Fault.KILL_WITHOUT_CHECKPOINTS) {
            workerOf(stateful()).kill();
          }
          Thread.sleep(fault.length().toMillis());
        }
      }
      case REBALANCE -> {
        for (Audited topology : workload.topologies()) {
          rebalance(topology);
        }
        workload.awaitActive();
      }
      case KILL_IN_REBALANCE -> {
        Audited topology = pick(workload.topologies());
        killDuring(topology, () -> beginRebalance(topology));
      }
      case KILL_IN_UPGRADE -> {
        Audited topology = pick(workload.topologies());
        killDuring(topology, () -> gale().upgrade(topology)); // It may rightly fail.
      }
      default -> Objects.requireNonNull(neighbour).inject(fault);
    }
  }

  void killNeighbour() throws Exception {
    if (neighbour != null) {
      neighbour.kill();
      neighbour = null;
    }
  }

  private void crashBolts() throws IOException, InterruptedException {
    for (Audited topology : workload.topologies()) {
      Files.createFile(topology.crashSwitch().toPath());
    }
    Await.until(
        "the bolts to throw",
        Build.DEADLINE,
        () -> workload.topologies().stream().noneMatch(each -> each.crashSwitch().exists()));
  }

  private void killDuring(Audited topology, Callable<?> change) throws Exception {
    String moment = pick(STEPS);
    String daemon = pick(List.of(pick(OnGale.TASK_MANAGERS), OnGale.JOB_MANAGER, OnGale.SERVER));
    // Only the gap between the two jobs is long.
    int delay = random.nextInt(moment.equals("cleanup") ? 2000 : 200);
    log.printf("    %s, %d ms after '%s' in %s%n", daemon, delay, moment, topology.name());

    // A spout may be closed before it hears that it was deactivated.
    List<String> fromThen = STEPS.subList(STEPS.indexOf(moment), STEPS.size());
    int before = count(topology, fromThen);
    FutureTask<?> command = new FutureTask<>(change);
    new Thread(command, "change").start();
    awaitEntry(topology, fromThen, before);
    Thread.sleep(delay);
    gale().daemon(daemon).kill();
    command.get();
    workload.awaitActive();
  }

  /**
   * A failover may leave both workers in one TaskManager, with no network between them. Flink evens
   * out the TaskManagers' slots and not a job's, so only an even cluster spreads a topology again.
   */
  private void spreadWorkers() throws Exception {
    awaitWhole();
    if (senders(List.of(stateless())).size() == 1) {
      log.println("    first the workers are spread again");
      gale().expect(0, "kill", stateless().name(), "-w", "0");
      if (senders(List.of(stateful())).size() == 1) {
        rebalance(stateful());
      }
      gale().submit(stateless());
      workload.awaitFlow();
      workload.awaitActive();
    }
  }

  private void rebalance(Audited topology) throws Exception {
    int before = count(topology, List.of("prepare"));
    beginRebalance(topology);
    awaitEntry(topology, List.of("prepare"), before);
  }

  /** Never to the executors that it has, for which Storm would restart nothing. */
  private Void beginRebalance(Audited topology) throws Exception {
    workload.cluster().rebalance(topology, Audited.FORK_TASKS - rebalances++ % 2);
    return null;
  }

  private void awaitEntry(Audited topology, List<String> kinds, int before)
      throws IOException, InterruptedException {
    Await.until(
        kinds + " in " + topology.name(), Build.DEADLINE, () -> count(topology, kinds) > before);
  }

  private int count(Audited topology, List<String> kinds) throws IOException {
    return kinds.stream().mapToInt(workload.audit(topology)::count).sum();
  }

  /** Asks only if it must. Workers in two places show that a killed TaskManager is back. */
  private void awaitWhole() throws IOException {
    if (senders(workload.topologies()).size() < 2) {
      workload.awaitWhole();
    }
  }

  private ClusterProcess workerOf(Audited topology) throws IOException {
    List<Long> workers = workload.audit(topology).workers();
    return ClusterProcess.of(workers.get(random.nextInt(2) % workers.size()));
  }

  private ClusterProcess taskManagerOf(Audited topology) throws IOException {
    return ClusterProcess.of(gale().senderFor(workerOf(topology).process().pid()));
  }

  /** The processes between which the tuples of these topologies cross the network. */
  private Set<Long> senders(List<Audited> topologies) throws IOException {
    Set<Long> pids = new HashSet<>();
    for (Audited topology : topologies) {
      for (long worker : workload.audit(topology).workers()) {
        pids.add(workload.cluster().senderFor(worker));
      }
    }
    return pids;
  }

  private Audited stateless() {
    return workload.topologies().get(0);
  }

  private Audited stateful() {
    return workload.topologies().get(1);
  }

  private OnGale gale() {
    return (OnGale) workload.cluster();
  }

  private Namespaces namespaces() {
    return Objects.requireNonNull(namespaces, "This fault needs the namespaces of bin/faults");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
