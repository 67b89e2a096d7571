package dev.gale.simulator;

import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What the simulator does to a topology. */
final class Faults {
  enum Kind {
    /** One of the next calls of a spout or bolt throws. */
    EXCEPTION,
    /** One of them blocks, and ignores interrupts, while all else goes on. */
    BLOCKED_CALL,
    /** The next tick takes so long that more pile up. */
    SLOW_TICK,
    /** A thread that a spout or bolt has started calls {@code System.exit}. */
    EXIT,
    SLOW_EXECUTOR,
    FROZEN_CLUSTER,
    LOST_FRAMES,
    LOST_WORKER,
    LOST_JOB_MANAGER,
    GLOBAL_FAILURE,
    ABORTED_CHECKPOINT,
    SAVEPOINT,
    NEW_PARTITION,
    DEACTIVATION,
    /** Commits are held back, as for an upgrade that is then called off. */
    HANDOVER
  }

  static final Control ACTIVE = new Control(true, Map.of());

  /** Longer than the message timeout, and than a spout may hold up a cut. */
  private static final long LONG_NANOS = TimeUnit.MILLISECONDS.toNanos(2500);

  private static final int MAX_CALLS_AHEAD = 12;
  private static final int RECENT_INSTANCES = 6;

  private final Simulation simulation;
  private final EventLoop loop;
  private final List<Runnable> exits = new ArrayList<>();
  private int callsUntilException;
  private int callsUntilBlock;
  private final boolean haveCheckpointsTrouble;
  private final boolean waitsForSnapshots;
  private boolean isNextTickSlow;
  private boolean haveEnded;

  Faults(Simulation simulation) {
    this.simulation = simulation;
    loop = simulation.loop;
    haveCheckpointsTrouble = loop.oneIn(3);
    waitsForSnapshots = loop.oneIn(4);
  }

  void inject() {
    Kind kind = loop.anyOf(List.of(Kind.values()));
    simulation.trace.note(kind.name());
    SimulatedJob job = simulation.job;
    Subtask subtask = job.attempt().subtask(loop.random.nextInt(job.attempt().size()));
    switch (kind) {
      case EXCEPTION -> callsUntilException = 1 + loop.random.nextInt(MAX_CALLS_AHEAD);
      case BLOCKED_CALL -> callsUntilBlock = 1 + loop.random.nextInt(MAX_CALLS_AHEAD);
      case SLOW_TICK -> {
        isNextTickSlow = true;
        loop.skip(TimeUnit.SECONDS.toNanos(1)); // Most runs would end before it.
      }
      case EXIT -> exit();
      case SLOW_EXECUTOR -> slowDown();
      case FROZEN_CLUSTER -> loop.skip(loop.random.nextLong(LONG_NANOS));
      case LOST_FRAMES -> subtask.breakAWire();
      case LOST_WORKER -> subtask.loseWorker();
      case LOST_JOB_MANAGER -> job.attempt().fail(Attempt.Failure.OF_THE_JOB_MANAGER);
      case GLOBAL_FAILURE -> job.attempt().fail(Attempt.Failure.GLOBAL);
      case ABORTED_CHECKPOINT -> job.checkpoints.abortAll();
      case SAVEPOINT -> job.checkpoints.savepoint();
      case NEW_PARTITION -> simulation.sources.topic.partitions.add(new ArrayList<>());
      case DEACTIVATION -> controlForAWhile(ACTIVE.withActive(false));
      case HANDOVER ->
          controlForAWhile(ACTIVE.withActive(false).withHandover(Control.Handover.SAVING));
    }
  }

  /** From now on the topology is left alone, and must finish. */
  void end() {
    haveEnded = true;
    if (simulation.scenario.timeoutNanos < Long.MAX_VALUE) {
      // As on Storm, a topology that is too slow for its timeout would only replay for ever.
      loop.pace = EventLoop.QUICKEST_PACE;
    }
  }

  private long aWhile() {
    return loop.random.nextLong(512 * loop.pace);
  }

  private void exit() {
    try {
      if (!exits.isEmpty()) {
        loop.anyOf(exits.subList(Math.max(0, exits.size() - RECENT_INSTANCES), exits.size())).run();
      }
    } catch (UserThreads.ExitRequest unwinding) {
      // It ends the thread that called.
    }
  }

  private void slowDown() {
    if (!loop.threads.isEmpty()) {
      loop.anyOf(loop.threads).stallFor(aWhile());
    }
  }

  void controlForAWhile(Control control) {
    simulation.job.setControl(control);
    loop.after(aWhile(), () -> simulation.job.setControl(ACTIVE));
  }

  /** For {@code open} and {@code prepare}. */
  void opening() {
    exits.add(UserThreads.forCurrentOwner(() -> UserThreads.exit(1)));
    inUserCode();
  }

  /** For the places where a spout or bolt may throw or block. */
  void inUserCode() {
    if (--callsUntilBlock == 0) {
      loop.runFor(loop.oneIn(3) ? LONG_NANOS : aWhile());
    }
    if (--callsUntilException == 0) {
      throw new PlannedFailure();
    }
  }

  void inTick() {
    if (isNextTickSlow) {
      isNextTickSlow = false;
      loop.runFor(LONG_NANOS);
    }
  }

  /** Whether a full cache holds up its bolt until Flink's snapshot, which takes many turns. */
  boolean waitsForSnapshots() {
    return waitsForSnapshots && !haveEnded;
  }

  /** Whether one that has just begun is to be aborted, or to have a savepoint beside it. */
  boolean disturbsCheckpoint() {
    return haveCheckpointsTrouble && !haveEnded && loop.oneIn(2);
  }

  boolean failsTuple() {
    return !haveEnded && loop.oneIn(12);
  }
}
