package dev.gale.runtime;

import dev.gale.bridge.worker.CutParty;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Control;
import dev.gale.loader.UserThreads;
import dev.gale.plan.Plan;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.executor.Executor;
import dev.gale.runtime.executor.Incidents;
import dev.gale.runtime.executor.WorkerContext;
import dev.gale.runtime.executor.WorkerServices;
import dev.gale.runtime.executor.WorkerSubject;
import dev.gale.runtime.metrics.FlinkMetrics;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.sampling.Watches;
import dev.gale.runtime.shell.PidFiles;
import dev.gale.runtime.transport.Exchange;
import dev.gale.secrets.ErrorMask;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.shade.com.google.common.collect.Lists;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** One worker: starts its executors, passes on what Flink brings, and stops them. */
final class StormWorker implements Worker, UserThreads.Owner {

  private final String name;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final Incidents incidents;
  private final ErrorMask errorMask;
  private final ScheduledThreadPoolExecutor timer;
  private final ExecutorService sharedPool;
  private final Crew crew;
  private final WorkerSubject subject;
  private final WorkerPlugins plugins;
  private final WorkerUpkeep upkeep;
  private final Watches watches;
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
    shutdownWait =
        Duration.ofSeconds(
            ObjectReader.getInt(conf.get(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS)));
    children = new PidFiles(files.pids());
    subject = new WorkerSubject(conf);
    String hostName = Utils.localHostname();
    errorMask = new ErrorMask(plan.submission());
    incidents = new Incidents(plan.name(), host, hostName, Plan.portOf(index), errorMask);
    // Executors may still set a timer while they stop.
    timer =
        new ScheduledThreadPoolExecutor(
            1, body -> thread("timer", body), new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    sharedPool =
        Executors.newFixedThreadPool(
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKER_SHARED_THREAD_POOL_SIZE)),
            body -> thread("shared", body));
    WorkerContext context =
        new WorkerContext(plan, index, hostName, files.code(), files.pids(), sharedPool);
    StreamTable streams = new StreamTable(plan.systemTopology());
    Exchange exchange = new Exchange(plan, streams, host, timer, incidents::giveUp);
    WorkerCuts cuts = new WorkerCuts(host, exchange);
    var surroundings = new Router.Surroundings(plan, context.forWorker(), streams);
    FlinkMetrics flinkMetrics = new FlinkMetrics(host, context.metrics);
    var services =
        new WorkerServices(
            plan, context, surroundings, exchange, timer, incidents, flinkMetrics, subject, cuts);
    crew = new Crew(index, services, loader, shutdownWait);
    List<Executor> executors = crew.executors;
    plugins = new WorkerPlugins(plan.submission(), context);
    upkeep = new WorkerUpkeep(conf, host);
    watches =
        new Watches(
            hostName, Lists.transform(executors, Executor::sampled), body -> thread("watch", body));
    reporter = new Reporter(index, hostName, executors, watches, host);
    starter = thread("start", this::start);
    flusher = thread("flusher", exchange.timedFlush());
    metrics = thread("metrics", new MetricsUpkeep(plan, executors, context.metrics, flinkMetrics));
  }

  private Thread thread(String role, Runnable body) {
    Runnable owned =
        () -> {
          UserThreads.workFor(this);
          subject.runAs(body);
        };
    return UserThreads.newThread(name + "-" + role, loader, owned);
  }

  @Override
  public void receive(byte[] frame) {
    crew.exchange().receive(frame);
  }

  @Override
  public synchronized void control(byte[] bytes) {
    Control control = Control.fromBytes(bytes);
    errorMask.follow(control.credentials());
    upkeep.control(control);
    watches.follow(control.watches());

    if (subject.offer(control.credentials()) && hasStarted && !isClosed) {
      thread("credentials", subject::refresh).start();
    }
    crew.control(control);
    if (!hasStarted && !isClosed) {
      hasStarted = true;
      flusher.start();
      starter.start();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  private void start() {
    upkeep.prepare();
    subject.refresh();
    plugins.start();
    crew.executors.forEach(Executor::start);
    metrics.start();
    timer.scheduleWithFixedDelay(reporter, 0, 1, TimeUnit.SECONDS);
    isUp = true;
    upkeep.follow();
  }

  @Override
  public synchronized boolean suspend() {
    boolean canGoOn = isUp && !isClosed;
    if (canGoOn) {
      crew.suspend();
    }
    return canGoOn;
  }

  @Override
  public synchronized void rejoin() {
    crew.rejoin();
  }

  @Override
  public CutParty cuts() {
    return crew.cuts();
  }

  @Override
  public Traffic traffic(String component) {
    long in = 0;
    long out = 0;
    boolean isBackPressured = false;
    for (Executor executor : crew.executors) {
      if (executor.planned().component().equals(component)) {
        in += executor.tallies().total(tally -> tally.executed);
        out += executor.tallies().total(tally -> tally.transferred);
        isBackPressured |= executor.isBackPressured();
      }
    }
    return new Traffic(in, out, isBackPressured);
  }

  @Override
  public void exitRequested(UserThreads.ExitRequest exit) {
    threadDied(exit);
  }

  /** No executor can restart for a worker hook or a shared thread, so the topology does. */
  @Override
  public void threadDied(Throwable error) {
    if (isClosed) {
      incidents.failedToStop("a thread of " + name + " failed while it stopped", error);
    } else {
      incidents.giveUp(Constants.SYSTEM_COMPONENT_ID, error);
    }
  }

  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    starter.interrupt();
    crew.stop(crew.executors, this::stopOwnThreads);
    Thread stopper = thread("stop", plugins::stop);
    stopper.start();
    Uninterruptibles.joinUninterruptibly(stopper, shutdownWait);
    sharedPool.shutdownNow();
    children.endTheLiving();
    upkeep.close();
  }

  private void stopOwnThreads() {
    Uninterruptibles.joinUninterruptibly(starter, Crew.INTERRUPT_WAIT);
    watches.close();
    flusher.interrupt();
    metrics.interrupt();
    timer.shutdownNow();
  }
}
