package dev.gale.runtime.executor;

import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.checkpoint.Markers;
import dev.gale.runtime.health.Watched;
import dev.gale.runtime.sampling.Sampled;
import dev.gale.runtime.sampling.ThreadPosition;
import dev.gale.runtime.stats.ExecutorCounters;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.sync.WakeUpSignal;
import dev.gale.runtime.transport.Exchange;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The thread of one run of tasks. It runs an {@link Instance} of them, and a new one after each
 * crash. Its queues and counts outlive the instances.
 */
public final class Executor implements Watched {
  /** How long a crashed instance may take to clean up before its successor starts. */
  private static final Duration CLEANUP_WAIT = Duration.ofSeconds(3);

  /** How long a crashed instance may keep the thread before the whole worker restarts. */
  private static final Duration STUCK = Duration.ofSeconds(10);

  /** Where an executor is in its life. Each state leads to the next, unless it says otherwise. */
  private enum State {
    /** No control state has let components open yet. */
    NEW,
    /** Its first instance is due. */
    STARTING,
    /** An instance is in {@code open} or {@code prepare}. It may crash there too. */
    OPENING,
    /** The instance works until it crashes, which leads to one of the next two. */
    RUNNING,
    /** It goes back to {@link #OPENING} after a delay. */
    BACKING_OFF,
    /** No new instance can mend the crash, so Flink has been asked to restart the job's tasks. */
    FAILED,
    /** A stop or a rollback leads here from any earlier state. */
    STOPPING,
    /** Its spouts or bolts are being closed, or have been. */
    STOPPED
  }

  final PlannedExecutor planned;
  volatile WorkerServices worker;
  final Exchange.Endpoint endpoint;
  final ExecutorCounters counters;
  final @Nullable Follower follower;

  private final @Nullable Executor leader;
  private final Restarts restarts;
  private final Scheduler scheduler;
  private final Scheduler.SteppingThread thread;
  private final WakeUpSignal wakeUp;
  private final ErrorThrottle errorThrottle;
  private volatile Control control = new Control(false, Map.of());
  private volatile boolean hasOpened;

  /** Inactive, and with no message that it has yet to hear of. */
  volatile boolean isSpoutQuiet = true;

  /** From the end of Flink's tasks until their successors are all ready. */
  volatile boolean isPaused;

  /** Changed under this object's monitor. */
  private volatile State state = State.NEW;

  /** Set by the executor's thread, under the monitor. Null until it opens, and between two. */
  private @Nullable Instance running;

  /** When the last instance was due, or the next is. Other threads may see it late. */
  private long restartAt;

  /** An executor that follows none. It brings its followers: see {@link #chain}. */
  public Executor(PlannedExecutor planned, WorkerServices worker) {
    this(planned, worker, null, null);
  }

  private Executor(
      PlannedExecutor planned,
      WorkerServices worker,
      @Nullable Executor leader,
      @Nullable Executor predecessor) {
    this.planned = planned;
    this.worker = worker;
    this.leader = leader;
    scheduler = worker.scheduler();
    restartAt = scheduler.nanoTime();
    if (leader == null) {
      thread = scheduler.newThread(worker.plan().name() + "-" + planned, this::step);
      endpoint = worker.exchange().join(planned, thread.wakeUp());
    } else {
      thread = leader.thread;
      endpoint = worker.exchange().joinBehind(leader.endpoint, planned);
    }
    wakeUp = endpoint.outbox().wakeUp();
    counters = predecessor == null ? new ExecutorCounters(planned.isSpout()) : predecessor.counters;
    restarts = predecessor == null ? new Restarts(scheduler::nanoTime) : predecessor.restarts;
    errorThrottle = new ErrorThrottle(worker.plan().submission().conf());
    enrol();
    Executor followedBefore =
        predecessor == null || predecessor.follower == null ? null : predecessor.follower.executor;
    follower =
        worker
            .plan()
            .followerOf(planned)
            .map(next -> new Follower(planned, new Executor(next, worker, this, followedBefore)))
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
    advance(State.OPENING, State.RUNNING);
    restarts.opened();
  }

  /** Whether it has no work left, as far as it knows. */
  public boolean isQuiet() {
    return planned.isSpout() ? isSpoutQuiet && !control.active() : queued() == 0;
  }

  @Override
  public PlannedExecutor planned() {
    return planned;
  }

  @Override
  public ExecutorCounters counters() {
    return counters;
  }

  @Override
  public boolean isBackPressured() {
    return endpoint.outbox().isBackPressured();
  }

  @Override
  public long queued() {
    return endpoint.inbox().backlog();
  }

  @Override
  public boolean isOpening() {
    State now = state;
    return now == State.STARTING || now == State.OPENING || now == State.BACKING_OFF;
  }

  @Override
  public boolean isWaiting() {
    return wakeUp.isAwaited();
  }

  @Override
  public ThreadPosition position() {
    return ThreadPosition.of(wakeUp.owner());
  }

  public Sampled sampled() {
    return new Sampled(
        planned,
        worker.plan().chains().around(planned.component()).indexOf(planned.component()),
        wakeUp.owner(),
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
      advance(State.NEW, State.STARTING);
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
    return state == State.RUNNING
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
  public Executor successor(WorkerServices next) {
    return new Executor(planned, next, null, this);
  }

  private synchronized @Nullable Instance running() {
    return running;
  }

  Control control() {
    return control;
  }

  private synchronized void advance(State from, State to) {
    if (state == from) {
      state = to;
    }
  }

  private boolean isStopping() {
    return state == State.STOPPING || state == State.STOPPED;
  }

  /** One step of the executor's thread, which waits at most once. False ends the thread. */
  private boolean step() {
    try {
      switch (state) {
        case NEW -> {
          wakeUp.await(Long.MAX_VALUE);
          wakeUp.clear();
        }
        case STARTING, BACKING_OFF -> openOrPause();
        case OPENING, RUNNING -> work();
        case FAILED, STOPPING, STOPPED -> {
          end();
          return false;
        }
      }
    } catch (RuntimeException | Error e) {
      failOver(e);
      endFollower();
      return false;
    }
    return true;
  }

  private void openOrPause() {
    if (!isDueToOpen()) {
      long left = nanosUntilRestart();
      // A spout that is past its delay waits to be activated.
      pauseFor(left > 0 || mayRestart() ? left : Long.MAX_VALUE);
      return;
    }
    Instance instance = newInstance();
    if (instance != null) {
      UserThreads.workFor(instance);
      instance.attempt(instance::open);
      instance.attempt(instance::prepareToWork);
      recoverIfRetired(instance);
    }
  }

  private void work() {
    Instance instance = Objects.requireNonNull(running);
    instance.attemptWork();
    recoverIfRetired(instance);
  }

  private void recoverIfRetired(Instance instance) {
    if (!instance.isLive()) {
      recoverFrom(instance);
    }
  }

  private void end() {
    if (running != null) {
      running.end();
    }
    endFollower();
  }

  private void endFollower() {
    if (follower != null) {
      follower.end();
    }
  }

  boolean isDueToOpen() {
    State now = state;
    return now == State.STARTING
        || (now == State.BACKING_OFF && nanosUntilRestart() <= 0 && mayRestart());
  }

  /** A bolt restarts while deactivated too, or the topology could not drain. */
  private boolean mayRestart() {
    return !planned.isSpout() || control.active();
  }

  /** Negative once that time has passed. */
  long nanosUntilRestart() {
    return restartAt - scheduler.nanoTime();
  }

  /** Null once the executor is stopping. */
  @Nullable Instance newInstance() {
    Instance instance = planned.isSpout() ? new SpoutInstance(this) : new BoltInstance(this);
    restarts.started();
    return install(instance, State.OPENING) ? instance : null;
  }

  /** Ends an instance that the thread has left. Returns whether another is to follow. */
  boolean recoverFrom(Instance instance) {
    instance.end();
    Throwable crash = instance.crash();
    if (crash == null) {
      return false;
    }
    Optional<Throwable> fatal = Restarts.beyondRestart(crash);
    if (fatal.isPresent()) {
      failOver(fatal.get());
      return false;
    }
    if (worker.failures().canReplaceJvm() && restarts.needsNewJvm(workDone())) {
      failOver(crash);
      return false;
    }
    if (takesPartInCuts()) {
      // What it did since the last cut is in others' state too, so all must go back.
      markFailed();
      worker.failures().rollBack(planned.component(), crash);
      return false;
    }
    isSpoutQuiet = true;
    if (!install(null, State.BACKING_OFF)) {
      return false;
    }
    Duration delay = restarts.delay();
    worker.failures().crashed(planned.component(), planned.toString(), crash);
    instance.failHeldTuples();
    instance.startCleanup().join(CLEANUP_WAIT);
    restartAt = scheduler.nanoTime() + delay.toNanos();
    return true;
  }

  private void failOver(Throwable cause) {
    markFailed();
    worker.failures().failOver(planned.component(), cause);
  }

  private synchronized void markFailed() {
    if (!isStopping()) {
      state = State.FAILED;
    }
  }

  /** A bolt that emits and then throws has done nothing. */
  private long workDone() {
    return counters.total(counts -> planned.isSpout() ? counts.emitted : counts.acked);
  }

  /** False once the executor is stopping. Interrupts are meant for the instance that ran. */
  private synchronized boolean install(@Nullable Instance instance, State next) {
    if (isStopping()) {
      return false;
    }
    running = instance;
    state = next;
    Thread.interrupted();
    return true;
  }

  private void pauseFor(long nanos) {
    endpoint.outbox().flushBeforeIdling();
    wakeUp.await(nanos);
    wakeUp.clear();
    giveFollowerItsTurn();
  }

  /** Another thread has crashed the instance: gets the executor's thread out of it. */
  synchronized void evict(Instance crashed) {
    if (isStillIn(crashed)) {
      wakeUp.raise();
      if (!wakeUp.isOwnedByCurrentThread() && hasThread()) {
        thread.interrupt();
      }
      checkLater(crashed);
    }
  }

  private boolean isStillIn(Instance instance) {
    return running == instance && (state == State.OPENING || state == State.RUNNING);
  }

  private void checkLater(Instance crashed) {
    scheduler.after(STUCK, () -> giveUpIfStuck(crashed));
  }

  /** Whether the thread is in this executor's code, and not in another's of its chain. */
  private boolean hasThread() {
    return (follower == null || !follower.hasThread)
        && (leader == null || Objects.requireNonNull(leader.follower).hasThread);
  }

  private synchronized void giveUpIfStuck(Instance crashed) {
    if (!isStillIn(crashed)) {
      return;
    }
    if (!hasThread()) {
      checkLater(crashed);
    } else {
      IllegalStateException stuck =
          new IllegalStateException(
              planned + " crashed, and its thread is stuck in user code", crashed.crash());
      stuck.setStackTrace(wakeUp.owner().getStackTrace());
      worker.failures().failOver(planned.component(), stuck);
    }
  }

  void reportError(Throwable error) {
    counters.reportedErrors.incrementAndGet();
    worker
        .failures()
        .reported(planned.component(), error, errorThrottle.admits(scheduler.nanoTime()));
  }

  /** The first step of a stop. From now on nothing that user code throws is a crash. */
  public synchronized void retire() {
    if (!isStopping()) {
      state = State.STOPPING;
    }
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
    thread.join(limit);
  }

  /** The last step: closes the spouts or bolts on a new thread, if any are open. */
  public synchronized Scheduler.@Nullable SteppingThread startCleanup() {
    Instance open = state == State.STOPPING ? running : null;
    state = State.STOPPED;
    return open == null ? null : open.startCleanup();
  }
}
