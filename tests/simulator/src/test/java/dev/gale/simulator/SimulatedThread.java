package dev.gale.simulator;

import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.sync.WakeUpSignal;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * An executor's thread, which the event loop steps. A wait returns at once, and the thread gets no
 * further step until its signal is raised or the time is up. So a lost wake-up stops it for good.
 */
final class SimulatedThread implements Scheduler.SteppingThread {
  private static final int MAX_WAITS_ON_TOP_OF_ANOTHER = 20;

  final String name;
  int stepsWithoutWait;

  private final EventLoop loop;
  private final BooleanSupplier body;

  /** Null while all threads share the caller's. */
  private final OwnStack stack;

  private final WakeUpSignal wakeUp;
  private boolean isInStep;
  private int waitsInStep;
  private long asleepUntil;
  private long stalledUntil;

  SimulatedThread(String name, EventLoop loop, BooleanSupplier body) {
    this.name = name;
    this.loop = loop;
    this.body = body;
    stack = loop.hasOwnStacks ? new OwnStack(this::takeStep) : null;
    if (stack != null) {
      loop.stacks.add(stack);
    }
    wakeUp = new WakeUpSignal(stack == null ? Thread.currentThread() : stack.thread, this::park);
  }

  long dueAt() {
    boolean isBusy = isInStep && (stack == null || !stack.isSuspended());
    return isBusy ? Long.MAX_VALUE : Math.max(stalledUntil, wakeUp.isRaised() ? 0 : asleepUntil);
  }

  void stallFor(long nanos) {
    stalledUntil = loop.now() + nanos;
  }

  void step() {
    SimulatedThread caller = loop.running;
    loop.running = this;
    try {
      if (stack == null) {
        takeStep();
      } else {
        stack.resume();
      }
    } finally {
      loop.running = caller;
    }
  }

  /** In the middle of its step, on a stack of its own. No signal ends that. */
  void standStill(long nanos) {
    stalledUntil = Math.max(stalledUntil, loop.now() + nanos);
    asleepUntil = 0;
    stack.suspend();
  }

  private void takeStep() {
    isInStep = true;
    waitsInStep = 0;
    stepsWithoutWait++;
    asleepUntil = 0;
    if (!body.getAsBoolean()) {
      loop.threads.remove(this);
    }
    Thread.interrupted(); // It was meant for this one alone.
    isInStep = false;
  }

  /** A step that waits again is in an emit that has no credit, so others must run meanwhile. */
  private void park(long nanos) {
    stepsWithoutWait = 0;
    asleepUntil = loop.now() + Math.min(nanos, Long.MAX_VALUE - loop.now());
    if (++waitsInStep == 1) {
      return;
    }
    if (!loop.threads.contains(this)) {
      throw new PlannedFailure();
    }
    if (stack == null) {
      waitOnSharedStack(nanos);
    } else {
      stack.suspend();
    }
    asleepUntil = 0;
  }

  private void waitOnSharedStack(long nanos) {
    boolean isAlone = loop.threads.stream().noneMatch(other -> other != this && other.isInStep);
    // It may be waiting for a thread that lies below it.
    loop.needsOwnStacks |= !isAlone && waitsInStep > MAX_WAITS_ON_TOP_OF_ANOTHER;
    loop.runFor(nanos);
  }

  @Override
  public WakeUpSignal wakeUp() {
    return wakeUp;
  }

  @Override
  public void start() {
    loop.threads.add(this);
  }

  /** The simulated components ignore interrupts. */
  @Override
  public void interrupt() {}

  /** One that is stuck in user code is not waited for. */
  @Override
  public void join(Duration limit) {
    if (!isInStep && loop.threads.contains(this)) {
      step();
    }
  }
}
