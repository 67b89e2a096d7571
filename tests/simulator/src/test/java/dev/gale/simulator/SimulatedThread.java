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

  private final EventLoop loop;
  private final BooleanSupplier body;
  private final WakeUpSignal wakeUp = new WakeUpSignal(Thread.currentThread(), this::park);
  private boolean isInStep;
  private int waitsInStep;
  private long asleepUntil;
  private long stalledUntil;

  SimulatedThread(EventLoop loop, BooleanSupplier body) {
    this.loop = loop;
    this.body = body;
  }

  long dueAt() {
    return isInStep ? Long.MAX_VALUE : Math.max(stalledUntil, wakeUp.isRaised() ? 0 : asleepUntil);
  }

  void stallFor(long nanos) {
    stalledUntil = loop.now() + nanos;
  }

  void step() {
    isInStep = true;
    waitsInStep = 0;
    asleepUntil = 0;
    if (!body.getAsBoolean()) {
      loop.threads.remove(this);
    }
    Thread.interrupted(); // It was meant for this one alone.
    isInStep = false;
  }

  /** A step that waits again is in an emit that has no credit, so others must run meanwhile. */
  private void park(long nanos) {
    if (++waitsInStep == 1) {
      asleepUntil = loop.now() + Math.min(nanos, Long.MAX_VALUE - loop.now());
      return;
    }
    asleepUntil = 0;
    boolean isAlone = loop.threads.stream().noneMatch(other -> other != this && other.isInStep);
    if (!loop.threads.contains(this) || (!isAlone && waitsInStep > MAX_WAITS_ON_TOP_OF_ANOTHER)) {
      // It may be waiting for a thread that lies below it on the one real stack.
      loop.forcedCrashes += loop.threads.contains(this) ? 1 : 0;
      throw new PlannedFailure();
    }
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
