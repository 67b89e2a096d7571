package dev.gale.simulator;

import dev.gale.control.Control;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * One run: messages and faults come at random, and then every message must finish. All of it
 * follows from the seed, and happens on the caller's thread.
 */
final class Simulation {
  /** Planning a topology costs about as much as running it. */
  static final int SEEDS_PER_SCENARIO = 10;

  /** Counts the runs in which a stretch has passed and no message has finished. */
  static final String SLOW = "slow run";

  /** Once the faults have ended, a message should finish in every stretch of so many turns. */
  private static final int MAX_TURNS_TO_FINISH = 300_000;

  /** In so many none need, if tuples still move. One message can become thousands in a loop. */
  private static final int MAX_SLOW_STRETCHES = 10;

  /** Those cost more, but only there does the runtime see which thread calls it. */
  private static final int SEEDS_PER_RUN_ON_OWN_STACKS = 100;

  /** So many steps in a row, with no wait and no tuple, would burn a core. */
  private static final int MAX_IDLE_STEPS = 500;

  private static final int TURNS_BETWEEN_LOOKS = 16;
  private static final int MAX_TURNS_TO_A_CHECKPOINT = 600;
  private static final long FLUSH_PERIOD_NANOS = 1_000_000;

  /** How the spouts and bolts, which a worker deserializes, find their run. */
  private static Simulation current;

  final Scenario scenario;
  final EventLoop loop;
  final Trace trace;
  final Journal journal;
  final Sources sources;
  final Faults faults;
  final SimulatedJob job;

  /** Ends the run as a violation does. */
  private final AssertionError outOfStack = new AssertionError("Two threads wait on one stack");

  private AssertionError violation;

  private int burstsLeft;
  private int faultsLeft;
  private long progressBefore;
  private long nextBurstTurn;
  private long nextFaultTurn;
  private long lastTurn = MAX_TURNS_TO_FINISH;
  private int unfinishedBefore = Integer.MAX_VALUE;
  private long progressBeforeStretch;
  private int slowStretches;
  private long nextFlushAt;

  /** The next fault is brought forward to soon after this checkpoint is no longer the latest. */
  private Long faultAfterCheckpoint;

  private Simulation(
      Scenario scenario,
      long seed,
      boolean hasOwnStacks,
      Map<String, Long> counts,
      Consumer<String> listener) {
    this.scenario = scenario;
    loop = new EventLoop(randomOf(seed), hasOwnStacks, this::beforeEachTurn);
    trace = new Trace(loop::now, counts, listener);
    journal = new Journal(this);
    sources = new Sources(this);
    faults = new Faults(this);
    job = new SimulatedJob(this, Faults.ACTIVE);
    burstsLeft = 2 + loop.random.nextInt(6);
    faultsLeft = 1 + loop.random.nextInt(10);
    planFault();
    if (loop.oneIn(8)) {
      Control inactive = Faults.ACTIVE.withActive(false);
      faults.controlForAWhile(
          loop.oneIn(2) ? inactive : inactive.withHandover(Control.Handover.TRIAL));
    }
  }

  static Scenario scenarioOf(long seed) {
    return new Scenario(randomOf(~(seed / SEEDS_PER_SCENARIO)));
  }

  /** Java's own would begin alike for seeds that lie close together. */
  private static Random randomOf(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  static Simulation current() {
    return current;
  }

  /** {@code listener} may be null. */
  static void run(
      Scenario scenario, long seed, Map<String, Long> counts, Consumer<String> listener) {
    if (seed % SEEDS_PER_RUN_ON_OWN_STACKS == 0
        || !new Simulation(scenario, seed, false, counts, listener).run()) {
      new Simulation(scenario, seed, true, counts, listener).run();
    }
  }

  /** False if it has to be run again, with a stack for each thread. */
  private boolean run() {
    makeCurrent(this);
    try {
      while (burstsLeft > 0 || faultsLeft > 0 || !sources.unfinished().isEmpty()) {
        for (int i = 0; i < TURNS_BETWEEN_LOOKS; i++) {
          loop.takeTurn();
        }
        requireNoSpinning();
      }
      if (violation != null) {
        throw violation;
      }
      return true;
    } catch (AssertionError e) {
      if (e != outOfStack) {
        throw e;
      }
      trace.note("run again on own stacks");
      return false;
    } finally {
      job.loseJobManager();
      loop.closeStacks();
    }
  }

  private static void makeCurrent(Simulation simulation) {
    current = simulation;
  }

  /** It only takes note, since the runtime would take an exception for a crash of user code. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  void require(boolean condition, String format, Object... details) {
    if (!condition && violation == null) {
      violation = new AssertionError(format.formatted(details));
      trace.note("VIOLATION", violation.getMessage());
    }
  }

  private void requireProgress() {
    List<String> left = sources.unfinished().stream().map(message -> message.name).toList();
    if (left.size() >= unfinishedBefore) {
      if (slowStretches++ == 0) {
        trace.note(SLOW);
      }
      require(
          journal.progress() > progressBeforeStretch && slowStretches <= MAX_SLOW_STRETCHES,
          "These never finish: %s",
          left);
    }
    unfinishedBefore = left.size();
    progressBeforeStretch = journal.progress();
  }

  /** As on Storm, a row of bolts that each wait for a tick can outlast the timeout every time. */
  boolean letsBoltsHoldTuples() {
    return slowStretches == 0 || scenario.timeoutNanos == Long.MAX_VALUE;
  }

  private void requireNoSpinning() {
    if (journal.progress() != progressBefore) {
      progressBefore = journal.progress();
      loop.threads.forEach(thread -> thread.stepsWithoutWait = 0);
    }
    for (SimulatedThread thread : loop.threads) {
      require(thread.stepsWithoutWait < MAX_IDLE_STEPS, "The thread %s spins", thread.name);
    }
  }

  private long someTurns() {
    return 1L + loop.random.nextInt(8 << loop.random.nextInt(7));
  }

  private void beforeEachTurn() {
    long turn = loop.turns();
    if (loop.needsOwnStacks && violation == null) {
      violation = outOfStack;
    }
    if (turn > lastTurn && violation == null) {
      requireProgress();
      lastTurn = turn + MAX_TURNS_TO_FINISH;
    }
    if (violation != null) {
      throw violation;
    }
    if (loop.now() >= nextFlushAt) {
      nextFlushAt = loop.now() + FLUSH_PERIOD_NANOS;
      job.forEachWorker(worker -> worker.core.flushOnTimer());
    }
    if (burstsLeft > 0 && turn >= nextBurstTurn) {
      burstsLeft--;
      nextBurstTurn = turn + 3 * someTurns();
      sources.addBurst();
    }
    if (faultAfterCheckpoint != null && faultAfterCheckpoint != job.checkpoints.latestId()) {
      faultAfterCheckpoint = null;
      nextFaultTurn = turn + someTurns() / 4;
    }
    if (faultsLeft > 0 && turn >= nextFaultTurn) {
      planFault();
      injectFault();
    }
  }

  /** By chance alone, most faults would come before there was anything to restore. */
  private void planFault() {
    boolean waits = scenario.plan.state().isCheckpointed() && loop.oneIn(2);
    faultAfterCheckpoint = waits ? job.checkpoints.latestId() : null;
    nextFaultTurn = loop.turns() + (waits ? MAX_TURNS_TO_A_CHECKPOINT : someTurns());
  }

  private void injectFault() {
    job.forEachWorker(
        worker -> {
          if (worker.core.isBackPressured()) {
            trace.note("fault under back pressure", worker.id);
          }
        });
    faults.inject();
    if (--faultsLeft == 0) {
      faults.end();
      lastTurn = loop.turns() + MAX_TURNS_TO_FINISH;
    }
  }
}
