package dev.gale.runtime.executor;

import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import dev.gale.plan.ComponentConf;
import dev.gale.runtime.checkpoint.BorderComponent;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.kafkabolt.KafkaBoltTask;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.shell.Shells;
import dev.gale.runtime.state.StatefulTask;
import dev.gale.runtime.state.StatefulWrappers;
import dev.gale.runtime.sync.Handles;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.sync.WakeUpSignal;
import dev.gale.runtime.transport.Outbox;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Config;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.JavaObject;
import org.apache.storm.generated.ShellComponent;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.policy.IWaitStrategy.WaitSituation;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IStatefulBolt;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * One life of an executor's tasks, from their serialized form to a crash or the stop. Once it is
 * retired its collectors send nothing, so threads that it leaves behind cannot touch its successor.
 */
abstract class Instance implements UserThreads.Owner {
  private static final VarHandle IS_LIVE =
      Handles.of(MethodHandles.lookup(), "isLive", boolean.class);

  final Executor executor;
  final Outbox outbox;
  final WakeUpSignal wakeUp;
  final Scheduler scheduler;
  final Map<String, Object> conf;
  final Shells shells;
  final boolean isDebug;

  /** Whether the debug log or a task hook is to hear of each tuple. */
  boolean isObserved;

  private final WorkerContext.ExecutorScope scope = new WorkerContext.ExecutorScope();
  private final List<Task> tasks = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
  private final List<Scheduler.Periodic> timers = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable Throwable> crash = new AtomicReference<>();

  private OwnWaitStrategy backPressureWait = OwnWaitStrategy.none();
  private Control control;
  @Nullable Router router;
  private volatile @Nullable Thread cleaner;

  private boolean isLive = true;

  Instance(Executor executor) {
    this.executor = executor;
    outbox = executor.endpoint.outbox();
    wakeUp = outbox.wakeUp();
    scheduler = executor.worker.scheduler();
    conf = ComponentConf.of(executor.worker.plan(), executor.planned.component());
    isDebug = ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DEBUG), false);
    isObserved = isDebug;
    control = executor.control();
    shells = new Shells(this, executor.worker.surroundings().context());
  }

  abstract ComponentObject serializedForm();

  abstract Object wrap(ShellComponent shell);

  /** Calls {@code open} or {@code prepare}. */
  abstract void openTask(Task task, Emitter emitter);

  void afterOpening() {}

  /** Comes after {@link #open}, if it has the thread to itself. */
  abstract void prepareToWork();

  /** Takes one batch of tuples, one round of other work, or one wait. */
  abstract void work() throws InterruptedException;

  /** Calls {@code close} or {@code cleanup}. */
  abstract void close(Task task);

  /** Lets the spouts replay at once what this crashed instance had taken and not acked. */
  void failHeldTuples() {}

  /** A part of an instance's life, which runs user code. */
  interface Action {
    void run() throws InterruptedException;
  }

  /** Does it unless the instance is retired. Whatever that throws is its crash. */
  final void attempt(Action action) {
    try {
      if (isLive()) {
        action.run();
      }
    } catch (Throwable e) {
      crashOf(e);
    }
  }

  /** The same for {@link #work}, with no object to allocate. */
  final void attemptWork() {
    try {
      if (isLive()) {
        work();
      }
    } catch (Throwable e) {
      crashOf(e);
    }
  }

  final void crashOf(Throwable thrown) {
    if (isLive()) {
      crash.compareAndSet(null, shells.explain(thrown));
    }
    retire();
  }

  final void open() {
    backPressureWait =
        OwnWaitStrategy.of(
            conf, Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY, WaitSituation.BACK_PRESSURE_WAIT);
    openTasks();
    afterOpening();
    executor.opened();
  }

  /** For the executor's thread, once that has left it. */
  final void end() {
    retire();
    timers.forEach(Scheduler.Periodic::cancel);
    outbox.flush();
  }

  private void openTasks() {
    Router router =
        new Router(
            executor.worker.surroundings(),
            executor.planned,
            outbox,
            executor.counters,
            executor.follower);
    this.router = router;
    for (int id : executor.planned.tasks()) {
      tasks.add(createTask(id));
    }
    List<Emitter> emitters = new ArrayList<>();
    for (Task task : tasks) {
      Emitter emitter = new Emitter(this, task, router);
      giveCredentials(task);
      openTask(task, emitter);
      emitters.add(emitter);
    }
    scope.hasOpened().set(true);
    MetricsTick.allOf(this, scope.metricsByIntervalAndTask(), emitters)
        .forEach(tick -> every(tick.seconds(), tick));
    if (router.hasLoadListeners()) {
      every(1, () -> locked(router::refreshLoad));
    }
    wakeUp.raise(); // For whatever came while no instance was listening.
  }

  private Task createTask(int id) {
    Object component = shells.unpack(serializedForm());
    if (!executor.worker.plan().state().managed().isEmpty()) {
      component = StatefulWrappers.unwrap(component);
    }
    if (executor.worker.plan().state().kafkaWriters().contains(executor.planned.component())) {
      WorkerCuts cuts = executor.worker.cuts();
      component = new KafkaBoltTask((IBolt) component, cuts::store, cuts::restoredNotesOf);
    } else if (executor.worker.plan().state().managed().contains(executor.planned.component())) {
      component =
          new StatefulTask(
              (IStatefulBolt<?>) component,
              executor.worker.plan(),
              executor.planned.worker(),
              executor.worker.cuts());
    } else if (executor.planned.isSystem()) {
      component = new SystemMetricsBolt(executor.worker.subject().plugins());
    } else if (component instanceof BorderComponent border) {
      border.attachTo(executor.worker.cuts().host());
    } else if (component instanceof ShellComponent shell) {
      component = shells.adopt(wrap(shell));
    } else if (component instanceof JavaObject description) {
      component = shells.adopt(Thrift.instantiateJavaObject(description));
    }
    executor.worker.context().metrics.forget(id, executor.worker.context().port());
    TopologyContext context = executor.worker.context().forTask(id, scope, () -> isObserved = true);
    for (String hook : ObjectReader.getStrings(conf.get(Config.TOPOLOGY_AUTO_TASK_HOOKS))) {
      context.addTaskHook(ReflectionUtils.<ITaskHook>newInstance(hook));
    }
    return new Task(id, id - executor.planned.firstTask(), component, context);
  }

  private void giveCredentials(Task task) {
    if (task.component() instanceof ICredentialsListener listener) {
      listener.setCredentials(new HashMap<>(control.credentials()));
    }
  }

  /** Call after clearing the wake-up signal. Returns whether the topology is active. */
  final boolean doChores() {
    Control previous = control;
    control = executor.control();
    if (!control.credentials().equals(previous.credentials())) {
      tasks.forEach(this::giveCredentials);
    }
    for (Runnable chore = chores.poll(); chore != null && isLive(); chore = chores.poll()) {
      chore.run();
    }
    executor.giveFollowerItsTurn();
    return control.active();
  }

  /** Gale's own wait follows the user's, since it is what keeps a loop turning. */
  final void awaitCredit() throws InterruptedException {
    outbox.flush();
    backPressureWait.idle();
    outbox.awaitCredit();
  }

  final void hasCreditAgain() {
    backPressureWait.reset();
  }

  /** Has the executor's thread run a chore at each interval; once, if it misses several. */
  private void every(int seconds, Runnable chore) {
    AtomicBoolean isDue = new AtomicBoolean();
    Runnable queued =
        () -> {
          isDue.set(false);
          chore.run();
        };
    ringEvery(
        seconds,
        () -> {
          if (!isDue.getAndSet(true)) {
            chores.add(queued);
          }
        });
  }

  /** At each interval, runs {@code mark} on the worker's timer and wakes the executor. */
  final void ringEvery(int seconds, Runnable mark) {
    Runnable alarm =
        () -> {
          mark.run();
          wakeUp.raise();
        };
    timers.add(
        Time.isSimulating()
            ? SimulatedInterval.start(scheduler, seconds, alarm)
            : scheduler.atFixedRate(Duration.ofSeconds(seconds), alarm));
  }

  final void onTimerEvery(Duration delay, Runnable action) {
    timers.add(scheduler.withFixedDelay(delay, action));
  }

  /** A wake-up after the instance's end does no harm. */
  final void ringAfter(long nanos) {
    scheduler.after(Duration.ofNanos(nanos), wakeUp::raise);
  }

  /** For what is not done for every tuple. */
  final void locked(Runnable action) {
    boolean held = outbox.lock.lock();
    try {
      action.run();
    } finally {
      outbox.lock.unlock(held);
    }
  }

  final boolean isLive() {
    return (boolean) IS_LIVE.getOpaque(this);
  }

  /** Cheaper, and as fresh after taking the outbox's lock, which no read is moved across. */
  final boolean isLiveUnderLock() {
    return isLive;
  }

  /**
   * Ends a thread that emits for a retired instance, as the end of its JVM would on Storm. Left
   * running, a spout's reader would go on taking messages that nobody processes.
   */
  final void unwindUnlessCleaningUp() {
    if (Thread.currentThread() != cleaner) {
      throw new Retired(executor.planned);
    }
  }

  /** For any thread. */
  final void retire() {
    IS_LIVE.setVolatile(this, false);
  }

  final @Nullable Throwable crash() {
    return crash.get();
  }

  @Override
  public final UserThreads.Owner acting() {
    UserThreads.Owner inner = executor.follower == null ? null : executor.follower.acting();
    return inner == null ? this : inner;
  }

  @Override
  public final void exitRequested(UserThreads.ExitRequest exit) {
    if (!isLive() && crash.get() != null) {
      // The thread may serve a static pool by now, so there is no telling whom to restart.
      executor.reportError(exit);
    }
    threadDied(exit);
  }

  @Override
  public final void threadDied(Throwable error) {
    if (Retired.hasEndedOnlyATask(error)) {
      return;
    }
    if (isLive() && crash.compareAndSet(null, error)) {
      retire();
      executor.evict(this);
      shells.abandon();
    } else {
      executor
          .worker
          .failures()
          .failedToStop("a thread of " + executor.planned + " ended after its tasks had", error);
    }
  }

  @Override
  public final void helperDied(Throwable error) {
    if (isLive() && !HelperThreads.isFatal(error, executor.worker.plan().submission().conf())) {
      executor.reportError(error);
    } else {
      threadDied(error);
    }
  }

  /** On a thread of its own, as on Storm, since the executor's may be stuck. */
  final Scheduler.SteppingThread startCleanup() {
    String name = executor.worker.plan().name() + "-" + executor.planned + "-cleanup";
    Scheduler.SteppingThread thread = scheduler.newThread(name, this::cleanUp);
    thread.start();
    return thread;
  }

  /** The only step of its thread. */
  private boolean cleanUp() {
    cleaner = Thread.currentThread();
    UserThreads.workFor(this);
    shells.endAfter(this::closeTasks);
    cleaner = null;
    return false;
  }

  private void closeTasks() {
    tasks.forEach(task -> task.context().getHooks().forEach(hook -> logFailureOf(hook::cleanup)));
    if (scope.hasOpened().get()) {
      tasks.forEach(task -> logFailureOf(() -> close(task)));
    }
  }

  private void logFailureOf(Runnable cleanup) {
    try {
      cleanup.run();
    } catch (RuntimeException | Error e) {
      executor.worker.failures().failedToStop(executor.planned + " failed to clean up", e);
    }
  }
}
