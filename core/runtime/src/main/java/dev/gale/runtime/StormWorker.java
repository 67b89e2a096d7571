package dev.gale.runtime;

import dev.gale.bridge.cluster.Machine;
import dev.gale.bridge.logs.ThreadLog;
import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import dev.gale.plan.Plan;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.executor.FailureReporter;
import dev.gale.runtime.executor.HelperThreads;
import dev.gale.runtime.executor.Retired;
import dev.gale.runtime.executor.WorkerContext;
import dev.gale.runtime.executor.WorkerServices;
import dev.gale.runtime.executor.WorkerSubject;
import dev.gale.runtime.sampling.SamplingRuns;
import dev.gale.runtime.shell.PidFiles;
import dev.gale.secrets.ErrorMask;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.shade.com.google.common.collect.Lists;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/** One worker: starts its executors, passes on what Flink brings, and stops them. */
final class StormWorker implements Worker, UserThreads.Owner {

  private final String name;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final FailureReporter failures;
  private final ErrorMask errorMask;
  private final ThreadLog log;
  private final ThreadScheduler scheduler;
  private final Predicate<Throwable> isFatalInHelper;
  private final ExecutorService sharedPool;
  private final WorkerExecutors executors;
  private final WorkerSubject subject;
  private final WorkerPlugins plugins;
  private final BlobAndLogUpdater blobsAndLogs;
  private final SamplingRuns sampling;
  private final Reporter reporter;
  private final Thread starter;
  private final Thread flusher;
  private final Thread metrics;
  private final Duration shutdownWait;
  private final PidFiles children;
  private boolean hasStarted;
  private volatile boolean isUp;
  private volatile boolean isClosed;

  StormWorker(Plan plan, int index, WorkerHost host, WorkerFiles files)
      throws UnknownHostException {
    name = plan.name() + "-worker-" + index;
    Map<String, Object> conf = plan.submission().conf();
    isFatalInHelper = error -> HelperThreads.isFatal(error, conf);
    shutdownWait =
        Duration.ofSeconds(
            ObjectReader.getInt(conf.get(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS)));
    children = new PidFiles(files.pids());
    subject = new WorkerSubject(conf);
    String hostName = System.getProperty(Machine.NAME_PROPERTY, Utils.localHostname());
    log = new ThreadLog(plan.id(), host.port(index));
    errorMask = new ErrorMask(plan.submission());
    failures = new FailureReporter(plan.name(), host, hostName, host.port(index), errorMask);
    scheduler =
        new ThreadScheduler(
            loader, this::runAsWorker, body -> thread("timer", body), this::threadDied);
    sharedPool =
        new SharedPool(
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKER_SHARED_THREAD_POOL_SIZE)),
            body -> UserThreads.newHelper(name + "-shared", loader, owned(body)));
    WorkerContext context =
        new WorkerContext(
            plan, index, hostName, host.port(index), files.code(), files.pids(), sharedPool);
    var services = WorkerServices.of(plan, context, host, scheduler, failures, subject);
    executors = new WorkerExecutors(index, services, shutdownWait);
    List<Executor> all = executors.all;
    plugins = new WorkerPlugins(plan.submission(), context);
    blobsAndLogs = new BlobAndLogUpdater(conf, host);
    sampling =
        new SamplingRuns(
            hostName, Lists.transform(all, Executor::sampled), body -> thread("sampler", body));
    reporter = new Reporter(plan, index, hostName, all, sampling, host);
    starter = thread("start", this::start);
    flusher = thread("flusher", services.exchange().timedFlush());
    metrics =
        thread(
            "metrics",
            new MetricsUpdater(
                plan, context.port(), all, context.metrics, services.flinkMetrics()));
  }

  private Thread thread(String role, Runnable body) {
    return UserThreads.newThread(name + "-" + role, loader, owned(body));
  }

  private Runnable owned(Runnable body) {
    return () -> {
      UserThreads.workFor(this);
      runAsWorker(body);
    };
  }

  private void runAsWorker(Runnable body) {
    log.use();
    subject.runAs(body);
  }

  @Override
  public void receive(byte[] frame) {
    executors.exchange().receive(frame);
  }

  @Override
  public synchronized void control(byte[] bytes) {
    Control control = Control.fromBytes(bytes);
    errorMask.follow(control.credentials());
    blobsAndLogs.control(control);
    sampling.follow(control.samplingRequests());

    if (subject.offer(control.credentials()) && hasStarted && !isClosed) {
      thread("credentials", subject::refresh).start();
    }
    executors.control(control);
    if (!hasStarted && !isClosed) {
      hasStarted = true;
      flusher.start();
      starter.start();
    }
  }

  private void start() {
    LoggerFactory.getLogger(StormWorker.class).info("{} starts, with port {}", name, log.port());
    blobsAndLogs.prepare();
    subject.refresh();
    plugins.start();
    executors.all.forEach(Executor::start);
    metrics.start();
    scheduler.execute(reporter);
    scheduler.withFixedDelay(Duration.ofSeconds(1), reporter);
    isUp = true;
    blobsAndLogs.follow();
  }

  @Override
  public synchronized boolean suspend() {
    boolean canGoOn = isUp && !isClosed;
    if (canGoOn) {
      executors.suspend();
    }
    return canGoOn;
  }

  @Override
  public synchronized boolean rejoin() {
    executors.rejoin();
    return true;
  }

  @Override
  public void requestReport() {
    if (isUp) {
      scheduler.execute(reporter::answer);
    }
  }

  @Override
  public CheckpointParticipant cuts() {
    return executors.cuts();
  }

  @Override
  public Traffic traffic(String component) {
    long in = 0;
    long out = 0;
    boolean isBackPressured = false;
    for (Executor executor : executors.all) {
      if (executor.planned().component().equals(component)) {
        in += executor.counters().total(counts -> counts.executed);
        out += executor.counters().total(counts -> counts.transferred);
        isBackPressured |= executor.isBackPressured();
      }
    }
    return new Traffic(in, out, isBackPressured);
  }

  @Override
  public void exitRequested(UserThreads.ExitRequest exit) {
    threadDied(exit);
  }

  /** No executor can restart for a worker hook or the timer, so the topology does. */
  @Override
  public void threadDied(Throwable error) {
    if (Retired.hasEndedOnlyATask(error)) {
      return;
    }
    if (isClosed) {
      failures.failedToStop("a thread of " + name + " failed while it stopped", error);
    } else {
      failures.failOver(Constants.SYSTEM_COMPONENT_ID, error);
    }
  }

  @Override
  public void helperDied(Throwable error) {
    if (isClosed || isFatalInHelper.test(error)) {
      threadDied(error);
    } else {
      failures.reported(Constants.SYSTEM_COMPONENT_ID, error, true);
    }
  }

  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    starter.interrupt();
    executors.stop(executors.all, this::stopOwnThreads);
    Thread stopper = thread("stop", plugins::stop);
    stopper.start();
    Uninterruptibles.joinUninterruptibly(stopper, shutdownWait);
    sharedPool.shutdownNow();
    children.endTheLiving();
    blobsAndLogs.close();
  }

  private void stopOwnThreads() {
    Uninterruptibles.joinUninterruptibly(starter, WorkerExecutors.INTERRUPT_WAIT);
    sampling.close();
    flusher.interrupt();
    metrics.interrupt();
    scheduler.close();
  }
}
