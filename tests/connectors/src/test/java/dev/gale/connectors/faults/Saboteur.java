package dev.gale.connectors.faults;

import com.acme.audit.Audited;
import dev.gale.bench.process.Await;
import dev.gale.connectors.Build;
import dev.gale.connectors.faults.stage.Namespaces;
import dev.gale.connectors.faults.stage.OnGale;
import dev.gale.connectors.faults.stage.Stage;
import dev.gale.connectors.faults.stage.Victim;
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
final class Saboteur {
  /** The journal's entries for the stages of a rebalance or upgrade. */
  private static final List<String> MOMENTS = List.of("deactivate", "cleanup", "prepare");

  private final Stage stage;
  private final @Nullable Namespaces namespaces;
  private final Random random;
  private final PrintStream log;
  private int rebalances;

  Saboteur(Stage stage, @Nullable Namespaces namespaces, Random random, PrintStream log) {
    this.stage = stage;
    this.namespaces = namespaces;
    this.random = random;
    this.log = log;
  }

  /** What must be so before the fault's figures are taken. */
  void prepare(Fault fault) throws Exception {
    switch (fault) {
      case BOLT_EXCEPTION,
          SHORT_WORKER_FREEZE,
          BROKER_RESTART,
          CHECKPOINTS_FULL,
          CHECKPOINTS_UNWRITABLE -> {} // These may meet a process that is still starting.
      case SHORT_PARTITION, LONG_PARTITION, LONG_WORKER_FREEZE -> spreadWorkers();
      case WORKER_KILL -> {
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
  void strike(Fault fault) throws Exception {
    switch (fault) {
      case BOLT_EXCEPTION -> crashBolts();
      case WORKER_KILL -> workerOf(stateless()).kill();
      case MASTER_KILL -> {
        stage.cluster().killMaster();
        stage.awaitActive();
      }
      case SERVER_KILL -> {
        gale().daemon(OnGale.SERVER).kill();
        stage.awaitActive();
      }
      case ZOOKEEPER_KILL -> {
        gale().daemon(OnGale.ZOOKEEPER).kill();
        stage.awaitWhole();
        stage.awaitActive();
      }
      case SHORT_WORKER_FREEZE -> workerOf(stateless()).freeze(fault.length());
      case LONG_WORKER_FREEZE -> {
        workerOf(stateless()).freeze(fault.length());
        stage.awaitWhole();
      }
      case SHORT_MASTER_FREEZE -> gale().daemon(OnGale.JOB_MANAGER).freeze(fault.length());
      case LONG_MASTER_FREEZE -> {
        gale().daemon(OnGale.JOB_MANAGER).freeze(fault.length());
        stage.awaitFlow(); // It does not know at once that it has lost its lead.
        stage.awaitWhole();
        stage.awaitActive();
      }
      case SHORT_PARTITION, LONG_PARTITION -> namespaces().partition(workers(), fault.length());
      case BROKER_RESTART -> stage.servers().killAndRestartKafka();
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
        for (Audited topology : stage.topologies()) {
          rebalance(topology);
        }
        stage.awaitActive();
      }
      case KILL_IN_REBALANCE -> {
        Audited topology = pick(stage.topologies());
        killDuring(topology, () -> beginRebalance(topology));
      }
      case KILL_IN_UPGRADE -> {
        Audited topology = pick(stage.topologies());
        killDuring(topology, () -> gale().upgrade(topology)); // It may rightly fail.
      }
    }
  }

  private void crashBolts() throws IOException, InterruptedException {
    for (Audited topology : stage.topologies()) {
      Files.createFile(topology.crashSwitch().toPath());
    }
    Await.until(
        "the bolts to throw",
        Build.PATIENCE,
        () -> stage.topologies().stream().noneMatch(each -> each.crashSwitch().exists()));
  }

  private void killDuring(Audited topology, Callable<?> change) throws Exception {
    String moment = pick(MOMENTS);
    String daemon = pick(List.of(pick(OnGale.TASK_MANAGERS), OnGale.JOB_MANAGER, OnGale.SERVER));
    // Only the gap between the two jobs is long.
    int delay = random.nextInt(moment.equals("cleanup") ? 2000 : 200);
    log.printf("    %s, %d ms after '%s' in %s%n", daemon, delay, moment, topology.name());

    // A spout may be closed before it hears that it was deactivated.
    List<String> fromThen = MOMENTS.subList(MOMENTS.indexOf(moment), MOMENTS.size());
    int before = count(topology, fromThen);
    FutureTask<?> command = new FutureTask<>(change);
    new Thread(command, "change").start();
    awaitEntry(topology, fromThen, before);
    Thread.sleep(delay);
    gale().daemon(daemon).kill();
    command.get();
    stage.awaitActive();
  }

  /**
   * A failover may leave both workers in one TaskManager, with no network between them. Flink evens
   * out the TaskManagers' slots and not a job's, so only an even cluster spreads a topology again.
   */
  private void spreadWorkers() throws Exception {
    awaitWhole();
    if (stage.audit(stateless()).workers().size() == 1) {
      log.println("    first the workers are spread again");
      gale().expect(0, "kill", stateless().name(), "-w", "0");
      if (stage.audit(stateful()).workers().size() == 1) {
        rebalance(stateful());
      }
      gale().submit(stateless());
      stage.awaitFlow();
      stage.awaitActive();
    }
  }

  private void rebalance(Audited topology) throws Exception {
    int before = count(topology, List.of("prepare"));
    beginRebalance(topology);
    awaitEntry(topology, List.of("prepare"), before);
  }

  /** Never to the executors that it has, for which Storm would restart nothing. */
  private Void beginRebalance(Audited topology) throws Exception {
    stage.cluster().rebalance(topology, Audited.FORK_TASKS - rebalances++ % 2);
    return null;
  }

  private void awaitEntry(Audited topology, List<String> kinds, int before)
      throws IOException, InterruptedException {
    Await.until(
        kinds + " in " + topology.name(), Build.PATIENCE, () -> count(topology, kinds) > before);
  }

  private int count(Audited topology, List<String> kinds) throws IOException {
    return kinds.stream().mapToInt(stage.audit(topology)::count).sum();
  }

  /** Asks only if it must. Workers in two processes show that a killed TaskManager is back. */
  private void awaitWhole() throws IOException {
    if (workers().size() < 2) {
      stage.awaitWhole();
    }
  }

  private Victim workerOf(Audited topology) throws IOException {
    List<Long> workers = stage.audit(topology).workers();
    return Victim.of(workers.get(random.nextInt(2) % workers.size()));
  }

  private Set<Long> workers() throws IOException {
    Set<Long> pids = new HashSet<>();
    for (Audited topology : stage.topologies()) {
      pids.addAll(stage.audit(topology).workers());
    }
    return pids;
  }

  private Audited stateless() {
    return stage.topologies().get(0);
  }

  private Audited stateful() {
    return stage.topologies().get(1);
  }

  private OnGale gale() {
    return (OnGale) stage.cluster();
  }

  private Namespaces namespaces() {
    return Objects.requireNonNull(namespaces, "This fault needs the namespaces of bin/faults");
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
