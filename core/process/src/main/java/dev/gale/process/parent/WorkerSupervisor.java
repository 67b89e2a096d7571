package dev.gale.process.parent;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Calls;
import dev.gale.process.protocol.Connection;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import dev.gale.process.protocol.Route;
import dev.gale.process.protocol.Start;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that starts one worker's JVM, passes on what it sends, and sees to its end. */
final class WorkerSupervisor implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerSupervisor.class);
  private static final String SYSTEM_COMPONENT = "__system";

  /** A little over the period of the heartbeats. */
  private static final Duration TICK = Duration.ofMillis(1050);

  /** A JVM that is frozen cannot close, so a kill does not wait for it. */
  private static final int MAX_SILENT_SECONDS_TO_CLOSE = 5;

  /** From then on its topology is short of a worker, long before the JVM is given up. */
  private static final int SILENT_SECONDS_TO_REPORT = 5;

  /** By then a worker has loaded most of the classes that it will. */
  private static final int WARM_HEARTBEATS = 2;

  /** The answer shows a worker that its TaskManager is not frozen. */
  private static final int HEARTBEATS_PER_ANSWER = 5;

  final CompletableFuture<Void> started = new CompletableFuture<>();
  final Calls calls = new Calls(this::send);
  final WorkerFigures figures;
  final WorkerRequests requests;

  private final Deployment deployment;
  private final WorkerSetup.Limits limits;
  private final int index;
  private final WorkerHost host;
  private final TaskManagerSetup taskManager;
  private final Map<Long, WorkerHost.Wire> wires = new HashMap<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** Null until the worker has started. */
  private volatile @Nullable Connection connection;

  /** Null until the worker is asked to stop. */
  private volatile @Nullable Deadline stopDeadline;

  private @Nullable WorkerLog log;
  private int port;
  private long heartbeats;

  WorkerSupervisor(
      Deployment deployment, int index, WorkerHost host, TaskManagerSetup taskManager) {
    this.deployment = deployment;
    this.index = index;
    this.host = host;
    this.taskManager = taskManager;
    limits = deployment.setup().jvm().limits();
    figures = new WorkerFigures(deployment.vertices(), host);
    requests = new WorkerRequests(host, calls, name() + "-requests");
  }

  String name() {
    return deployment.name() + "-worker-" + index;
  }

  /** For any thread. Flink sends a worker nothing before it has started. */
  void send(Message message) {
    Connection open = connection;
    if (open != null) {
      open.send(message);
    }
  }

  /** For any thread. The result completes when no process is left. */
  CompletableFuture<Void> stopWithin(Duration limit) {
    stopDeadline = Deadline.after(limit, "a worker to stop");
    send(new Message(Kind.CLOSE, 0));
    return ended;
  }

  @Override
  public void run() {
    try (WorkerJvm jvm = new WorkerJvm(deployment, taskManager, host.directory())) {
      port = jvm.port();
      log = jvm.log;
      supervise(jvm);
    } catch (WorkerFailure e) {
      fail(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | Error e) {
      LOG.error("Cannot supervise {}", name(), e);
      fail("The TaskManager cannot run the worker: " + e);
    } finally {
      calls.failAll();
      requests.close();
      ended.complete(null);
    }
  }

  /** Ends only by throwing, unless the JVM exits as it was asked to. */
  private void supervise(WorkerJvm jvm) throws IOException {
    try {
      Deadline startDeadline = Deadline.after(limits.start(), "a worker to start");
      Connection open = jvm.start(() -> checkStart(startDeadline));
      Start start = new Start(deployment, index, port, host.storage().isPresent());
      open.send(new Message(Kind.START, new BodyWriter().object(start).toBytes()));
      Message first = open.receive(TICK);
      for (; first == null; first = open.receive(TICK)) {
        checkStart(startDeadline);
      }
      jvm.log.recordPid(first.number());
      LOG.info("{} is process {}, with port {}", name(), first.number(), port);
      connection = open;
      checkStart(startDeadline); // A stop that came just now has sent nothing.
      started.complete(null);
      serve(
          jvm,
          open,
          new Watchdog(limits, WorkerJvm.ROOT, first.number(), !taskManager.isInContainer()));
    } catch (Connection.OversizedMessageException e) {
      throw ended(String.valueOf(e.getMessage()));
    } catch (IOException gone) {
      String cause = jvm.explain(gone);
      if (stopDeadline == null) {
        throw new WorkerFailure(cause);
      }
      shareLoadedClasses(jvm);
    }
  }

  private void checkStart(Deadline startDeadline) {
    if (stopDeadline != null) {
      throw ended("it was stopped as it started");
    }
    if (startDeadline.hasPassed()) {
      throw ended(
          "it did not start in %d s. supervisor.worker.start.timeout.secs allows it longer"
              .formatted(limits.start().toSeconds()));
    }
  }

  private void serve(WorkerJvm jvm, Connection open, Watchdog watchdog) throws IOException {
    while (true) {
      Message message = open.receive(TICK);
      if (message != null) {
        if (watchdog.silentSeconds() >= SILENT_SECONDS_TO_REPORT) {
          host.reportSilence(0);
        }
        watchdog.heardFromWorker();
        take(message);
      }
      if (message == null || message.kind() == Kind.HEARTBEAT) {
        String offence =
            (message == null ? watchdog.afterSilentSecond() : watchdog.inspect()).orElse(null);
        if (watchdog.silentSeconds() == SILENT_SECONDS_TO_REPORT) {
          host.reportSilence(SILENT_SECONDS_TO_REPORT);
        }
        Deadline stop = stopDeadline;
        if (stop != null
            && (stop.hasPassed() || watchdog.silentSeconds() > MAX_SILENT_SECONDS_TO_CLOSE)) {
          offence = "it did not stop in time";
        }
        if (offence != null) {
          throw ended(offence);
        }
        eachSecond(jvm);
      }
    }
  }

  private void eachSecond(WorkerJvm jvm) {
    if (figures.wereMetricsRead()) {
      send(new Message(Kind.METRICS_READ, 0));
    }
    if (heartbeats == WARM_HEARTBEATS) {
      shareLoadedClasses(jvm);
    }
    try {
      jvm.log.limitOutput();
    } catch (IOException e) {
      LOG.debug("Cannot empty the output of {}", name(), e);
    }
  }

  private void shareLoadedClasses(WorkerJvm jvm) {
    try {
      if (heartbeats > 0) {
        jvm.shareLoadedClasses();
      }
    } catch (IOException e) {
      LOG.warn("Workers start without a class archive", e);
    }
  }

  private void take(Message message) {
    switch (message.kind()) {
      case FRAME -> forward(message);
      case REPLY, REPLY_FAILED -> calls.complete(message);
      case HEARTBEAT -> {
        if (++heartbeats % HEARTBEATS_PER_ANSWER == 0) {
          send(new Message(Kind.HEARTBEAT, 0));
        }
        figures.updateTraffic(message.read());
      }
      case METRICS -> figures.updateMetrics(message.read());
      case REPORT -> host.report(message.body());
      case ERROR -> host.reportError(message.read().object(ComponentError.class));
      case CUT_DONE -> host.cutDone(message.number(), message.read().object(Notes.class));
      case COMMIT_DONE -> host.commitDone(message.number());
      case FAIL_OVER -> host.failOver(new WorkerFailure(message.read().text()));
      case ROLL_BACK -> host.rollBack(new WorkerFailure(message.read().text()));
      case EXITING -> fail("The worker's JVM exited, because " + message.read().text());
      default -> requests.take(message);
    }
  }

  private void forward(Message frame) {
    Route route = Route.of(frame.number());
    wires
        .computeIfAbsent(frame.number(), number -> wireOf(route))
        .send(route.worker(), frame.body());
  }

  private WorkerHost.Wire wireOf(Route route) {
    return route.from() == Route.FEEDBACK
        ? host.feedback()
        : host.edge(
            deployment.vertices().get(route.from()).component(),
            deployment.vertices().get(route.to()).component());
  }

  private static WorkerFailure ended(String why) {
    return new WorkerFailure("Gale ended the worker's JVM, because " + why + ".");
  }

  private void fail(String why) {
    String cause = log == null ? why : log.recordEnd(why);
    LOG.warn("{}: {}", name(), cause);
    if (stopDeadline == null) {
      long now = System.currentTimeMillis();
      host.reportError(
          new ComponentError(SYSTEM_COMPONENT, cause, now, taskManager.host(), port, true));
      host.failOver(new WorkerFailure(cause));
    }
  }
}
