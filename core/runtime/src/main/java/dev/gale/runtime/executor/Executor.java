package dev.gale.runtime.executor;

import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.checkpoint.Markers;
import dev.gale.runtime.sampling.Sampled;
import dev.gale.runtime.stats.ExecutorCounters;
import dev.gale.runtime.sync.WakeUpSignal;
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
  /** How long a crashed instance may take to clean up before its successor starts. */
  private static final Duration CLEANUP_WAIT = Duration.ofSeconds(3);

  /** How long a crashed instance may keep the thread before the whole worker restarts. */
  private static final Duration STUCK = Duration.ofSeconds(10);

  final PlannedExecutor planned;
  volatile WorkerServices worker;
  final Exchange.Endpoint endpoint;
  final ExecutorCounters counters;
  final @Nullable Follower follower;

  private final @Nullable Executor leader;
  private final Restarts restarts;
  private final Thread thread;
  private final WakeUpSignal wakeUp;
  private final ErrorThrottle errorThrottle;
  private volatile Control control = new Control(false, Map.of());
  private volatile boolean hasOpened;

  /** Inactive, and with no message that it has yet to hear of. */
  volatile boolean isSpoutQuiet = true;

  /** From the end of Flink's tasks until their successors are all ready. */
  volatile boolean isPaused;

  volatile boolean mayOpen;
  private volatile boolean isStopping;
  private @Nullable Instance running;

  /** An executor that follows none. It brings its followers: see {@link #chain}. */
  public Executor(PlannedExecutor planned, WorkerServices worker, ClassLoader loader) {
    this(planned, worker, loader, null, null);
  }

  private Executor(
      PlannedExecutor planned,
      WorkerServices worker,
      ClassLoader loader,
      @Nullable Executor leader,
      @Nullable Executor predecessor) {
    this.planned = planned;
    this.worker = worker;
    this.leader = leader;
    if (leader == null) {
      thread = UserThreads.newThread(worker.plan().name() + "-" + planned, loader, this::supervise);
      endpoint = worker.exchange().join(planned, thread);
    } else {
      thread = leader.thread;
      endpoint = worker.exchange().joinBehind(leader.endpoint, planned);
    }
    wakeUp = endpoint.outbox().wakeUp();
    counters = predecessor == null ? new ExecutorCounters(planned.isSpout()) : predecessor.counters;
    restarts = predecessor == null ? new Restarts(System::nanoTime) : predecessor.restarts;
    errorThrottle = new ErrorThrottle(worker.plan().submission().conf());
    enrol();
    Executor followedBefore =
        predecessor == null || predecessor.follower == null ? null : predecessor.follower.executor;
    follower =
        worker
            .plan()
            .followerOf(planned)
            .map(
                next ->
                    new Follower(planned, new Executor(next, worker, loader, this, followedBefore)))
            .orElse(null);
  }

  /** This one, and those after it on its thread. */
  public Stream<Executor> chain() {
    return Stream.concat(
        Stream.of(this), follower == null ? Stream.empty() : follower.executor.chain());
  }

  public boolean hasOwnThread() {
    return leader == null;
  }

  /** For any thread, though only the executor's own has a turn to give. */
  void giveFollowerItsTurn() {
    if (follower != null && follower.sharesThread()) {
      follower.takeTurn();
    }
  }

  private void enrol() {
    if (takesPartInCuts()) {
      worker
          .cuts()
          .enrol(
              planned,
              worker.plan().state().managed().contains(planned.component()),
              wakeUp::raise);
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

  void opened() {
    hasOpened = true;
    restarts.opened();
  }

  /** Whether it has no work left, as far as it knows. */
  public boolean isQuiet() {
    return planned.isSpout() ? isSpoutQuiet && !control.active() : queued() == 0;
  }

  public PlannedExecutor planned() {
    return planned;
  }

  public ExecutorCounters counters() {
    return counters;
  }

  public boolean isBackPressured() {
    return endpoint.outbox().isBackPressured();
  }

  public long queued() {
    return endpoint.inbox().backlog();
  }

  public Sampled sampled() {
    return new Sampled(
        planned,
        worker.plan().chains().around(planned.component()).indexOf(planned.component()),
        thread,
        counters,
        this::queued);
  }

  public void start() {
    if (hasOwnThread()) {
      thread.start();
    }
  }

  public void control(Control latest) {
    control = latest;
    isPaused = false;
    if (latest.opensComponents()) {
      mayOpen = true;
    }
    wakeUp.raise();
  }

  /** A spout emits no more until the next control state. */
  public void pause() {
    isPaused = true;
    wakeUp.raise();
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
    return new Executor(planned, next, loader, null, this);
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
      worker.failures().failOver(planned.component(), e);
    }
    if (follower != null) {
      follower.end();
    }
  }

  private void runInstances() {
    while (!mayOpen && !isStopping) {
      wakeUp.await(Long.MAX_VALUE);
      wakeUp.clear();
    }
    for (Instance instance = newInstance(); instance != null; instance = newInstance()) {
      UserThreads.workFor(instance);
      instance.attempt(instance::open);
      instance.attempt(instance::work);
      Optional<Duration> delay = recoverFrom(instance);
      if (delay.isEmpty()) {
        return;
      }
      backOff(delay.get());
      // A bolt restarts while deactivated too, or the topology could not drain.
      while (planned.isSpout() && !control.active() && !isStopping) {
        pauseFor(Long.MAX_VALUE);
      }
    }
  }

  /** Null once the executor is stopping. */
  @Nullable Instance newInstance() {
    Instance instance = planned.isSpout() ? new SpoutInstance(this) : new BoltInstance(this);
    restarts.started();
    return install(instance) ? instance : null;
  }

  /** Ends an instance that the thread has left. Returns the wait before the next, if one is due. */
  Optional<Duration> recoverFrom(Instance instance) {
    instance.end();
    Throwable crash = instance.crash();
    if (crash == null) {
      return Optional.empty();
    }
    Optional<Throwable> fatal = Restarts.beyondRestart(crash);
    if (fatal.isPresent()) {
      worker.failures().failOver(planned.component(), fatal.get());
      return Optional.empty();
    }
    if (worker.failures().canReplaceJvm() && restarts.needsNewJvm(workDone())) {
      worker.failures().failOver(planned.component(), crash);
      return Optional.empty();
    }
    if (takesPartInCuts()) {
      // What it did since the last cut is in others' state too, so all must go back.
      worker.failures().rollBack(planned.component(), crash);
      return Optional.empty();
    }
    isSpoutQuiet = true;
    if (!install(null)) {
      return Optional.empty();
    }
    Duration delay = restarts.delay();
    worker.failures().crashed(planned.component(), planned.toString(), crash);
    instance.failHeldTuples();
    Uninterruptibles.joinUninterruptibly(instance.startCleanup(), CLEANUP_WAIT);
    return Optional.of(delay);
  }

  /** A bolt that emits and then throws has done nothing. */
  private long workDone() {
    return counters.total(counts -> planned.isSpout() ? counts.emitted : counts.acked);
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
      pauseFor(left);
    }
  }

  private void pauseFor(long nanos) {
    endpoint.outbox().flushBeforeIdling();
    wakeUp.await(nanos);
    wakeUp.clear();
    giveFollowerItsTurn();
  }

  /** Another thread has crashed the instance: gets the executor's thread out of it. */
  synchronized void evict(Instance crashed) {
    if (running == crashed && !isStopping) {
      wakeUp.raise();
      if (Thread.currentThread() != thread && hasThread()) {
        thread.interrupt();
      }
      checkLater(crashed);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The check cannot fail.
  private void checkLater(Instance crashed) {
    worker.timer().schedule(() -> giveUpIfStuck(crashed), STUCK.toSeconds(), TimeUnit.SECONDS);
  }

  /** Whether the thread is in this executor's code, and not in another's of its chain. */
  private boolean hasThread() {
    return (follower == null || !follower.hasThread)
        && (leader == null || Objects.requireNonNull(leader.follower).hasThread);
  }

  private synchronized void giveUpIfStuck(Instance crashed) {
    if (running != crashed || isStopping) {
      return;
    }
    if (!hasThread()) {
      checkLater(crashed);
    } else {
      IllegalStateException stuck =
          new IllegalStateException(
              planned + " crashed, and its thread is stuck in user code", crashed.crash());
      stuck.setStackTrace(thread.getStackTrace());
      worker.failures().failOver(planned.component(), stuck);
    }
  }

  void reportError(Throwable error) {
    counters.reportedErrors.incrementAndGet();
    worker.failures().reported(planned.component(), error, errorThrottle.admits(System.nanoTime()));
  }

  /** The first step of a stop. From now on nothing that user code throws is a crash. */
  public synchronized void retire() {
    isStopping = true;
    if (running != null) {
      running.retire();
    }
  }

  /** The second step, as on Storm. Take it once all that share the thread are retired. */
  public void interrupt() {
    wakeUp.raise();
    thread.interrupt();
  }

  /** The third step. User code that ignores interrupts may keep the thread. */
  public void awaitEnd(Duration limit) {
    Uninterruptibles.joinUninterruptibly(thread, limit);
  }

  /** The last step: closes the spouts or bolts on a new thread, if any are open. */
  public synchronized @Nullable Thread startCleanup() {
    Instance open = running;
    running = null;
    return open == null ? null : open.startCleanup();
  }
}
