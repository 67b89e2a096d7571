package dev.gale.runtime.executor;

import dev.gale.bridge.UserThreads;
import dev.gale.control.Control;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.checkpoint.Markers;
import dev.gale.runtime.sampling.Sampled;
import dev.gale.runtime.stats.ExecutorTallies;
import dev.gale.runtime.sync.Doorbell;
import dev.gale.runtime.transport.Exchange;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one run of tasks. It runs an {@link Instance} of them, and a new one after each
 * crash. Its queues and counts outlive the instances.
 */
public final class Executor {
  private static final Duration FIRST_RESTART_DELAY = Duration.ofMillis(10);
  private static final Duration MAX_RESTART_DELAY = Duration.ofSeconds(5);

  /** An instance that lasts this long ends a run of crashes. */
  private static final Duration STABLE = Duration.ofSeconds(10);

  /** How long a crashed instance may take to clean up before its successor starts. */
  private static final Duration CLEANUP_WAIT = Duration.ofSeconds(3);

  /** How long a crashed instance may keep the thread before the whole worker restarts. */
  private static final Duration STUCK = Duration.ofSeconds(10);

  private static final int MAX_CAUSES = 20;

  final PlannedExecutor planned;
  volatile WorkerServices worker;
  final Exchange.Endpoint endpoint;
  final ExecutorTallies tallies;
  private final Thread thread;
  private final Doorbell bell;
  private final ErrorThrottle errorThrottle;
  private volatile Control control = new Control(false, Map.of());
  volatile boolean hasOpened;

  /** Inactive, and with no message that it has yet to hear of. */
  volatile boolean isSpoutQuiet = true;

  /** From the end of Flink's tasks until their successors are all ready. */
  volatile boolean isPaused;

  private volatile boolean mayOpen;
  private volatile boolean isStopping;
  private @Nullable Instance running;

  public Executor(PlannedExecutor planned, WorkerServices worker, ClassLoader loader) {
    this(planned, worker, loader, new ExecutorTallies(planned.isSpout()));
  }

  private Executor(
      PlannedExecutor planned, WorkerServices worker, ClassLoader loader, ExecutorTallies tallies) {
    this.planned = planned;
    this.worker = worker;
    thread = UserThreads.newThread(worker.plan().name() + "-" + planned, loader, this::supervise);
    endpoint = worker.exchange().join(planned, thread);
    bell = endpoint.outbox().bell();
    this.tallies = tallies;
    errorThrottle = new ErrorThrottle(worker.plan().submission().conf());
    enrol();
  }

  private void enrol() {
    if (takesPartInCuts()) {
      worker
          .cuts()
          .enrol(
              planned, worker.plan().state().managed().contains(planned.component()), bell::ring);
    }
  }

  boolean takesPartInCuts() {
    return worker.plan().state().takesPart(planned.component());
  }

  Markers markers() {
    return new Markers(worker.plan(), planned, worker.surroundings().streams());
  }

  long spoutsInWorker() {
    return worker.plan().executors().stream()
        .filter(e -> e.isSpout() && e.worker() == planned.worker())
        .count();
  }

  public boolean hasOpened() {
    return hasOpened;
  }

  /** Whether it has no work left, as far as it knows. */
  public boolean isQuiet() {
    return planned.isSpout() ? isSpoutQuiet && !control.active() : queued() == 0;
  }

  public PlannedExecutor planned() {
    return planned;
  }

  public ExecutorTallies tallies() {
    return tallies;
  }

  public boolean isBackPressured() {
    return endpoint.outbox().isBackPressured();
  }

  public long queued() {
    return endpoint.inbox().backlog();
  }

  public Sampled sampled() {
    return new Sampled(planned, thread, tallies, this::queued);
  }

  public void start() {
    thread.start();
  }

  public void control(Control latest) {
    control = latest;
    isPaused = false;
    if (latest.opensComponents()) {
      mayOpen = true;
    }
    bell.ring();
  }

  /** A spout emits no more until the next control state. */
  public void pause() {
    isPaused = true;
    bell.ring();
  }

  public void failPendingTrees() {
    if (running() instanceof SpoutInstance spouts) {
      spouts.failPendingTrees();
    }
  }

  /** A spout may have its messages nowhere but in its memory, so it lives on where it can. */
  public boolean canOutliveRollback() {
    return hasOpened
        && !isStopping
        && running() instanceof SpoutInstance spouts
        && spouts.canOutliveRollback();
  }

  /**
   * Has a spout that outlives a rollback work with the executors that start from the checkpoint.
   */
  public void moveTo(WorkerServices next) {
    worker = next;
    enrol();
    ((SpoutInstance) Objects.requireNonNull(running())).moveTo(next.exchange());
  }

  /** A new executor that goes on with this stopped one's counts. */
  public Executor successor(WorkerServices next, ClassLoader loader) {
    return new Executor(planned, next, loader, tallies);
  }

  private synchronized @Nullable Instance running() {
    return running;
  }

  Control control() {
    return control;
  }

  private void supervise() {
    try {
      worker.subject().runAs(this::runInstances);
    } catch (RuntimeException | Error e) {
      worker.incidents().giveUp(planned.component(), e);
    }
  }

  private void runInstances() {
    Duration delay = FIRST_RESTART_DELAY;

    boolean isFirst = true;
    while (true) {
      // A bolt restarts while deactivated too, or the topology could not drain.
      while ((isFirst ? !mayOpen : planned.isSpout() && !control.active()) && !isStopping) {
        bell.await(Long.MAX_VALUE);
        bell.answer();
      }
      isFirst = false;
      Instance instance = planned.isSpout() ? new SpoutInstance(this) : new BoltInstance(this);
      if (!install(instance)) {
        return;
      }
      long startedAt = System.nanoTime();
      Throwable crash = instance.run();
      if (crash == null) {
        return;
      }
      Optional<Error> fatal = beyondRestart(crash);
      if (fatal.isPresent()) {
        throw fatal.get();
      }
      if (takesPartInCuts()) {
        // What it did since the last cut is in others' state too, so all must go back.
        worker.incidents().rollBack(planned.component(), crash);
        return;
      }
      isSpoutQuiet = true;
      if (!install(null)) {
        return;
      }
      if (System.nanoTime() - startedAt > STABLE.toNanos()) {
        delay = FIRST_RESTART_DELAY;
      }
      worker.incidents().crashed(planned.component(), planned.toString(), crash);
      instance.failHeldTuples();
      Uninterruptibles.joinUninterruptibly(instance.startCleanup(), CLEANUP_WAIT);
      backOff(delay);
      delay = delay.multipliedBy(2);
      delay = delay.compareTo(MAX_RESTART_DELAY) < 0 ? delay : MAX_RESTART_DELAY;
    }
  }

  /** What a new instance cannot mend: a broken JVM, or a class whose initializer has failed. */
  private static Optional<Error> beyondRestart(Throwable crash) {
    return Stream.iterate(crash, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .filter(
            e ->
                e instanceof ExceptionInInitializerError
                    || (e instanceof VirtualMachineError && !(e instanceof StackOverflowError)))
        .map(Error.class::cast)
        .findFirst();
  }

  /** False once the executor is stopping. Interrupts are meant for the instance that ran. */
  private synchronized boolean install(@Nullable Instance instance) {
    if (isStopping) {
      return false;
    }
    running = instance;
    Thread.interrupted();
    return true;
  }

  private void backOff(Duration delay) {
    long end = System.nanoTime() + delay.toNanos();
    for (long left = delay.toNanos(); left > 0 && !isStopping; left = end - System.nanoTime()) {
      bell.await(left);
      bell.answer();
    }
  }

  /** Another thread has crashed the instance: gets the executor's thread out of it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The check cannot fail.
  synchronized void evict(Instance crashed) {
    if (running == crashed && !isStopping) {
      bell.ring();
      if (Thread.currentThread() != thread) {
        thread.interrupt();
      }
      worker.timer().schedule(() -> giveUpIfStuck(crashed), STUCK.toSeconds(), TimeUnit.SECONDS);
    }
  }

  private synchronized void giveUpIfStuck(Instance crashed) {
    if (running == crashed && !isStopping) {
      IllegalStateException stuck =
          new IllegalStateException(
              planned + " crashed, and its thread is stuck in user code", crashed.crash());
      stuck.setStackTrace(thread.getStackTrace());
      worker.incidents().giveUp(planned.component(), stuck);
    }
  }

  void reportError(Throwable error) {
    tallies.reportedErrors.incrementAndGet();
    worker
        .incidents()
        .reported(planned.component(), error, errorThrottle.admits(System.nanoTime()));
  }

  /** The first step of a stop: interrupts the thread, as Storm does. */
  public synchronized void interrupt() {
    isStopping = true;
    if (running != null) {
      running.retire();
    }
    bell.ring();
    thread.interrupt();
  }

  /** The second step. User code that ignores interrupts may keep the thread. */
  public void awaitEnd(Duration patience) {
    Uninterruptibles.joinUninterruptibly(thread, patience);
  }

  /** The last step: closes the spouts or bolts on a new thread, if any are open. */
  public synchronized @Nullable Thread startCleanup() {
    Instance open = running;
    running = null;
    return open == null ? null : open.startCleanup();
  }
}
