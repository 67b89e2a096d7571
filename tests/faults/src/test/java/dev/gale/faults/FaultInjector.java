package dev.gale.faults;

import com.acme.audit.Audited;
import dev.gale.bench.process.Await;
import dev.gale.faults.cluster.ClusterProcess;
import dev.gale.faults.cluster.Host;
import dev.gale.faults.cluster.Namespaces;
import dev.gale.faults.cluster.OnGale;
import dev.gale.faults.cluster.Workload;
import dev.gale.support.Build;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

  /** These do not wait for a killed daemon to be back. */
  private static final Set<Fault> MAY_MEET_A_START =
      Set.of(
          Fault.BOLT_EXCEPTION,
          Fault.SHORT_WORKER_FREEZE,
          Fault.BROKER_RESTART,
          Fault.CHECKPOINTS_FULL,
          Fault.CHECKPOINTS_UNWRITABLE);

  /** By then ZooKeeper has ended a silent leader's session, on Gale and on Storm. */
  private static final Duration PAST_A_SESSION = Duration.ofSeconds(25);

  private final Workload workload;
  private final @Nullable Namespaces namespaces;
  private final Random random;
  private final PrintStream log;
  private @Nullable BadNeighbour neighbour;
  private int rebalances;
  private boolean mayLackADaemon;

  FaultInjector(
      Workload workload, @Nullable Namespaces namespaces, Random random, PrintStream log) {
    this.workload = workload;
    this.namespaces = namespaces;
    this.random = random;
    this.log = log;
  }

  /** What must be so before the fault's figures are taken. */
  void prepare(Fault fault) throws Exception {
    if (mayLackADaemon && !MAY_MEET_A_START.contains(fault)) {
      workload.awaitWhole();
      mayLackADaemon = false;
    }
    if (!Fault.ofNeighbour().contains(fault)) {
      killNeighbour();
    } else if (neighbour == null) {
      neighbour = BadNeighbour.submit(gale(), workload);
    }
    Thread.sleep(random.nextInt(500));
  }

  /** Returns when the fault is over, which may be before the topologies have recovered. */
  void inject(Fault fault) throws Exception {
    switch (fault) {
      case BOLT_EXCEPTION -> crashBolts();
      case WORKER_KILL -> workerOf(stateless()).kill();
      case TASK_MANAGER_KILL -> kill(gale().taskManagerOf(workerOf(stateless())));
      case MASTER_KILL -> {
        kill(workload.cluster().master());
        awaitRecovery();
      }
      case SERVER_KILL -> {
        kill(gale().server());
        workload.awaitActive();
      }
      case ZOOKEEPER_KILL -> {
        kill(workload.cluster().anyZooKeeper(random));
        awaitRecovery();
      }
      case SHORT_WORKER_FREEZE, LONG_WORKER_FREEZE -> workerOf(stateless()).freeze(fault.length());
      case SHORT_TASK_MANAGER_FREEZE ->
          gale().taskManagerOf(workerOf(stateless())).freeze(fault.length());
      case LONG_TASK_MANAGER_FREEZE -> {
        gale().taskManagerOf(workerOf(stateless())).freeze(fault.length());
        awaitRecovery();
      }
      case SHORT_MASTER_FREEZE -> workload.cluster().master().freeze(fault.length());
      case LONG_MASTER_FREEZE -> {
        workload.cluster().master().freeze(fault.length());
        awaitRecovery();
      }
      case SHORT_PARTITION -> {
        try (var unused = workersHost().cutOffFrom(namespaces().hosts())) {
          Thread.sleep(fault.length().toMillis());
        }
      }
      case LONG_PARTITION -> cutOff(workersHost());
      case LEADER_PARTITION -> cutOff(leadersHost());
      case MACHINE_LOSS -> reboot(workersHost());
      case LEADER_LOSS -> reboot(leadersHost());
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
    Map.Entry<String, Callable<ClusterProcess>> daemon =
        pick(
            List.of(
                Map.entry("a TaskManager", () -> gale().anyTaskManager(random)),
                Map.entry("the JobManager", gale()::master),
                Map.entry("the server", gale()::server)));
    ClusterProcess victim = daemon.getValue().call();
    // Only the gap between the two jobs is long.
    int delay = random.nextInt(moment.equals("cleanup") ? 2000 : 200);
    log.printf("    %s, %d ms after '%s' in %s%n", daemon.getKey(), delay, moment, topology.name());

    // A spout may be closed before it hears that it was deactivated.
    List<String> fromThen = STEPS.subList(STEPS.indexOf(moment), STEPS.size());
    int before = count(topology, fromThen);
    FutureTask<?> command = new FutureTask<>(change);
    new Thread(command, "change").start();
    awaitEntry(topology, fromThen, before);
    Thread.sleep(delay);
    kill(victim);
    command.get();
    workload.awaitActive();
  }

  private void kill(ClusterProcess daemon) throws IOException, InterruptedException {
    daemon.kill();
    mayLackADaemon = true;
  }

  private void cutOff(Host host) throws Exception {
    try (var unused = host.cutOffFrom(namespaces().hosts())) {
      Thread.sleep(PAST_A_SESSION.toMillis());
      workload.awaitFlow();
    }
    awaitRecovery();
  }

  /** The machine comes back only once the topologies have gone on without it. */
  private void reboot(Host host) throws Exception {
    host.cutPower();
    Thread.sleep(PAST_A_SESSION.toMillis());
    workload.awaitFlow();
    host.powerOn();
    awaitRecovery();
  }

  /** So that a failover which comes late counts for this fault. */
  private void awaitRecovery() throws Exception {
    workload.awaitFlow();
    workload.awaitWhole();
    workload.awaitActive();
    mayLackADaemon = false;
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

  private ClusterProcess workerOf(Audited topology) throws IOException {
    List<Long> workers = workload.audit(topology).workers();
    return ClusterProcess.of(workers.get(random.nextInt(2) % workers.size()));
  }

  private Host workersHost() throws IOException, InterruptedException {
    return logged(namespaces().hostOf(workerOf(stateless())));
  }

  private Host leadersHost() throws Exception {
    return logged(namespaces().hostOf(workload.cluster().master()));
  }

  private Host logged(Host victim) throws IOException, InterruptedException {
    log.print("    " + victim.name());
    for (Audited topology : workload.topologies()) {
      log.print("; " + topology.name() + " is on");
      for (long worker : workload.audit(topology).workers()) {
        log.print(" " + namespaces().hostOf(ClusterProcess.of(worker)).name());
      }
    }
    log.println();
    return victim;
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
