package dev.gale.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The kinds of fault. Those that take long are drawn less often. */
public enum Fault {
  BOLT_EXCEPTION("A bolt throws", 12, 0),
  WORKER_KILL("A worker's process is killed", 8, 0),
  TASK_MANAGER_KILL("A TaskManager is killed", 4, 0),
  MASTER_KILL("The JobManager or Nimbus is killed", 2, 0),
  SERVER_KILL("A Gale server is killed", 3, 0),
  ZOOKEEPER_KILL("A ZooKeeper server is killed", 2, 0),
  SHORT_WORKER_FREEZE("A worker's process is frozen", 7, 2),
  LONG_WORKER_FREEZE("A worker's process is frozen", 1, 35),
  SHORT_TASK_MANAGER_FREEZE("A TaskManager is frozen", 4, 2),
  LONG_TASK_MANAGER_FREEZE("A TaskManager is frozen", 1, 35),
  SHORT_MASTER_FREEZE("The JobManager or Nimbus is frozen", 4, 2),
  LONG_MASTER_FREEZE("The JobManager or Nimbus is frozen", 1, 15),
  SHORT_PARTITION("A worker's machine is cut off", 3, 2),
  LONG_PARTITION("A worker's machine is cut off until it is replaced", 1, 0),
  LEADER_PARTITION("The leader's machine is cut off until it is replaced", 1, 0),
  MACHINE_LOSS("A worker's machine loses its power", 1, 0),
  LEADER_LOSS("The leader's machine loses its power", 1, 0),
  BROKER_RESTART("The broker is killed and restarted", 2, 0),
  CHECKPOINTS_FULL("The checkpoint directory is full", 4, 2),
  CHECKPOINTS_UNWRITABLE("The checkpoint directory is unwritable", 4, 2),
  KILL_WITHOUT_CHECKPOINTS("A worker is killed, and that directory is gone", 1, 5),
  REBALANCE("A rebalance", 1, 0),
  KILL_IN_REBALANCE("A process is killed during a rebalance", 2, 0),
  KILL_IN_UPGRADE("A process is killed during an upgrade", 2, 0),
  NEIGHBOUR_LEAKS_HEAP("A neighbour leaks heap", 1, 0),
  NEIGHBOUR_LEAKS_DIRECT_MEMORY("A neighbour leaks direct memory", 1, 0),
  NEIGHBOUR_CRASHES("A neighbour crashes in native code", 1, 0),
  NEIGHBOUR_FREEZES("A neighbour is frozen", 1, 0),
  NEIGHBOUR_EXITS("A neighbour exits by reflection", 1, 0),
  NEIGHBOUR_LEAKS_THREADS("A neighbour leaks threads", 1, 0),
  NEIGHBOUR_LEAKS_DESCRIPTORS("A neighbour leaks descriptors", 1, 0),
  NEIGHBOUR_KEEPS_EXITING("A neighbour exits again and again", 1, 0),
  NEIGHBOUR_FLOODS_LOG("A neighbour floods its log", 1, 0);

  private final String description;
  private final int weight;
  private final int seconds;

  Fault(String description, int weight, int seconds) {
    this.description = description;
    this.weight = weight;
    this.seconds = seconds;
  }

  static Set<Fault> onStorm() {
    return EnumSet.of(
        BOLT_EXCEPTION,
        WORKER_KILL,
        MASTER_KILL,
        ZOOKEEPER_KILL,
        SHORT_WORKER_FREEZE,
        LONG_WORKER_FREEZE,
        SHORT_MASTER_FREEZE,
        LONG_MASTER_FREEZE,
        SHORT_PARTITION,
        LONG_PARTITION,
        LEADER_PARTITION,
        MACHINE_LOSS,
        LEADER_LOSS,
        BROKER_RESTART,
        REBALANCE);
  }

  /** Those of another topology, which the audited ones must not notice. */
  static Set<Fault> ofNeighbour() {
    return EnumSet.range(NEIGHBOUR_LEAKS_HEAP, NEIGHBOUR_FLOODS_LOG);
  }

  /** Each kind once, and then any. */
  static List<Fault> draw(Set<Fault> kinds, int count, Random random) {
    List<Fault> drawn = new ArrayList<>(EnumSet.copyOf(kinds));
    List<Fault> urn =
        drawn.stream().flatMap(kind -> Collections.nCopies(kind.weight, kind).stream()).toList();
    Collections.shuffle(drawn, random);
    while (drawn.size() < count) {
      drawn.add(urn.get(random.nextInt(urn.size())));
    }
    return drawn.subList(0, count);
  }

  Duration length() {
    return Duration.ofSeconds(seconds);
  }

  String label() {
    return seconds == 0 ? description : description + " for " + seconds + " s";
  }
}
