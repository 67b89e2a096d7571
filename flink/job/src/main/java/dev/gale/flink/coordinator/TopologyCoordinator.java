package dev.gale.flink.coordinator;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.flink.control.ControlFile;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.rest.Causes;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.CheckpointCoordinator;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A topology's operator coordinator: hands the control state to the workers, and keeps their
 * reports and errors for clients. Flink calls it from one thread.
 */
public final class TopologyCoordinator implements OperatorCoordinator, CoordinationRequestHandler {
  private static final long REPORT_WAIT_MILLIS = 1000;
  private static final long WATCH_PERIOD_SECONDS = 2;

  private final Context context;
  private final Launch launch;
  private final ControlFile controlFile;
  private final Map<Integer, SubtaskGateway> gateways = new HashMap<>();
  private final Set<Integer> ready = new HashSet<>();
  private final WorkerReports reports = new WorkerReports();
  private final Map<Integer, Long> scannedByWorker = new HashMap<>();
  private final Map<Integer, Long> restoredByWorker = new HashMap<>();
  private final RecentErrors errors = new RecentErrors();
  private final ConditionRecord condition = new ConditionRecord(InstantSource.system());
  private final WorkerAssignment assignment;
  private final Set<Integer> yetToStop = new HashSet<>();
  private final CompletableFuture<CoordinationResponse> stopped = new CompletableFuture<>();
  private final @Nullable CutCoordinator cuts;
  private final CheckpointWatch watch;
  private volatile boolean isClosed;
  private volatile byte[] control;
  private boolean isControlUnstored;
  private boolean hasStarted;
  private boolean hasFailed;
  private @Nullable String failure;

  private TopologyCoordinator(Context context, Launch launch) {
    this.context = context;
    this.launch = launch;
    assignment = new WorkerAssignment(launch.deployment().workers());
    controlFile = ControlFile.of(launch, context.getJobID());
    control = launch.deployment().control();
    Checkpointing checkpointing = launch.deployment().checkpointing();
    cuts =
        checkpointing == null
            ? null
            : new CutCoordinator(
                launch, checkpointing, this::sendToAll, this::report, InstantSource.system());
    watch = new CheckpointWatch(intervalOf(launch), System::nanoTime, this::triggerCheckpoint);
  }

  private static Duration intervalOf(Launch launch) {
    Checkpointing wanted = launch.deployment().checkpointing();
    if (wanted == null) {
      return Duration.ZERO;
    }
    Configuration options = Configuration.fromMap(launch.flinkOptions());
    return options
        .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
        .orElse(wanted.interval())
        .plus(options.get(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS));
  }

  /** As a periodic one, which Flink turns down while the job stops with a savepoint. */
  private CompletableFuture<?> triggerCheckpoint() {
    CheckpointCoordinator flink = context.getCheckpointCoordinator();
    return flink == null ? CompletableFuture.completedFuture(null) : flink.triggerCheckpoint(true);
  }

  /** On the JVM's timer, as Flink calls nothing here while checkpoints fail. */
  private void watchCheckpoints(@Nullable ComponentError reported) {
    CompletableFuture.delayedExecutor(WATCH_PERIOD_SECONDS, TimeUnit.SECONDS, Runnable::run)
        .execute(
            () -> {
              if (!isClosed) {
                String trouble = watch.check();
                condition.checkpoints(trouble, watch.sinceLast());
                watchCheckpoints(trouble == null ? null : report(trouble, reported));
              }
            });
  }

  public static Provider provider(OperatorID operator, Launch launch) {
    return new Provider() {
      @Override
      public OperatorID getOperatorId() {
        return operator;
      }

      @Override
      public OperatorCoordinator create(Context context) {
        return new TopologyCoordinator(context, launch);
      }
    };
  }

  @Override
  public CompletableFuture<CoordinationResponse> handleCoordinationRequest(
      CoordinationRequest request) {
    if (request instanceof Messages.GetLaunch) {
      return CompletableFuture.completedFuture(launch);
    }
    if (request instanceof Messages.Stop stop && isAllReady()) {
      yetToStop.addAll(ready);
      sendToAll(stop);
      return stopped;
    }
    if (request instanceof Messages.GetStatus get && isAllReady()) {
      var status =
          get.withFreshReports()
              ? statusWithFreshReports()
              : CompletableFuture.completedFuture(status());
      var pings = get.withPing() ? pingAll() : CompletableFuture.completedFuture(null);
      return status.thenCombine(pings, (known, unused) -> known.with(condition.now()));
    }
    if (request instanceof Messages.SetControl set) {
      control = set.control();
      storeControl();
      sendControlIfAllReady();
    }
    return CompletableFuture.completedFuture(status());
  }

  /** A topology that fills the disk must still obey a kill or deactivate. */
  private synchronized void storeControl() {
    try {
      controlFile.write(control);
      isControlUnstored = false;
    } catch (IOException e) {
      if (!isControlUnstored) {
        report(
            "The last command took effect but cannot be stored, so the loss of the JobManager would undo it: "
                + e);
        storeControlLater();
      }
      isControlUnstored = true;
    }
  }

  private void storeControlLater() {
    CompletableFuture.delayedExecutor(WATCH_PERIOD_SECONDS, TimeUnit.SECONDS)
        .execute(this::storeControlAgain);
  }

  private synchronized void storeControlAgain() {
    if (isControlUnstored && !isClosed) {
      storeControl();
      if (isControlUnstored) {
        storeControlLater();
      }
    }
  }

  /** A worker that is frozen holds up no client. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost request costs only a fresh report.
  private CompletableFuture<Messages.Status> statusWithFreshReports() {
    for (int subtask : reports.expectFrom(ready)) {
      Objects.requireNonNull(gateways.get(subtask)).sendEvent(new Messages.RequestReport());
    }
    return reports
        .renewal()
        .thenApply(renewed -> status())
        .completeOnTimeout(status(), REPORT_WAIT_MILLIS, TimeUnit.MILLISECONDS);
  }

  /**
   * Flink takes seconds to notice a dead TaskManager, and half a minute for a frozen one. A ping
   * that fails is waited out too, so that this answer already tells of the silence.
   */
  private CompletableFuture<Void> pingAll() {
    CompletableFuture<Void> answered = new CompletableFuture<>();
    List<CompletableFuture<Void>> pings = new ArrayList<>();
    gateways.forEach(
        (subtask, gateway) -> {
          condition.asked(subtask);
          pings.add(
              gateway.sendEvent(new Messages.Ping()).thenRun(() -> condition.answered(subtask)));
        });
    var unused =
        CompletableFuture.allOf(pings.toArray(CompletableFuture<?>[]::new))
            .thenRun(() -> answered.complete(null));
    return answered.completeOnTimeout(
        null, ConditionRecord.ANSWER_LIMIT.toMillis() + 1, TimeUnit.MILLISECONDS);
  }

  private Messages.Status status() {
    if (cuts != null) {
      cuts.reportIfStuck();
    }
    return new Messages.Status(
        hasStarted,
        hasFailed,
        failure,
        control,
        reports.latest(),
        errors.all(),
        cuts == null ? List.of() : cuts.records(),
        gateways.size(),
        ready.size(),
        scannedByWorker.values().stream().mapToLong(Long::longValue).sum(),
        restoredByWorker.values().stream().mapToLong(Long::longValue).sum(),
        condition.now());
  }

  @Override
  public void handleEventFromOperator(int worker, int attempt, OperatorEvent event) {
    if (event instanceof Messages.Arrived arrival) {
      assignment.arrive(worker, arrival);
      assignIfAllArrived();
    } else if (event instanceof Messages.Stop) {
      if (yetToStop.remove(worker) && yetToStop.isEmpty()) {
        stopped.complete(status());
      }
    } else if (event instanceof Messages.Ready started) {
      assignment.name(worker, started.id());
      ready.add(worker);
      sendControlIfAllReady();
    } else if (event instanceof Messages.Report report) {
      condition.reported(worker);
      reports.add(worker, assignment.workerAt(worker), report.report());
      if (cuts != null) {
        cuts.reportIfStuck();
      }
    } else if (event instanceof Messages.Scanned scanned) {
      scannedByWorker.put(worker, scanned.entries());
    } else if (event instanceof Messages.Restoring restoring) {
      restoredByWorker.put(worker, restoring.bytes());
    } else if (event instanceof Messages.Failure failure) {
      errors.add(failure.error());
      if (failure.error().isCrash()) {
        condition.crashed(failure.error().component());
      }
    } else if (event instanceof Messages.Silence silence) {
      condition.silent(worker, silence.seconds());
    } else if (cuts != null && event instanceof Messages.CutDone done) {
      cuts.cutDone(worker, done);
    } else if (cuts != null && event instanceof Messages.Saved saved) {
      cuts.saved(worker, saved.id());
    } else if (cuts != null && event instanceof Messages.CommitDone done) {
      cuts.commitDone(worker, done.id());
    }
  }

  private void report(String trouble) {
    report(trouble, null);
  }

  private ComponentError report(String trouble, @Nullable ComponentError earlier) {
    var error = new ComponentError("__system", trouble, System.currentTimeMillis(), "", 0, false);
    if (earlier == null) {
      LoggerFactory.getLogger("dev.gale.console")
          .warn("{}: {}", launch.deployment().name(), trouble);
      errors.add(error);
    } else {
      errors.renew(earlier, error);
    }
    return error;
  }

  @Override
  public void executionAttemptReady(int worker, int attempt, SubtaskGateway gateway) {
    gateways.put(worker, gateway);
    assignIfAllArrived();
    sendControlIfAllReady();
  }

  @Override
  public void executionAttemptFailed(int worker, int attempt, @Nullable Throwable reason) {
    gateways.remove(worker);
    assignment.leave(worker);
    reports.expectNothingFrom(worker);
    ready.remove(worker);
    hasFailed = true;
    condition.lost(reason == null ? null : Causes.rootOf(reason));
    watch.setRunning(false);
    if (cuts != null) {
      cuts.attemptFailed();
    }
    if (failure == null && reason != null) {
      failure = Causes.rootOf(reason);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task over if an event is lost.
  private void assignIfAllArrived() {
    if (gateways.size() == context.currentParallelism()) {
      assignment
          .assign()
          .forEach(
              (subtask, assigned) ->
                  Objects.requireNonNull(gateways.get(subtask)).sendEvent(assigned));
    }
  }

  private boolean isAllReady() {
    int workers = context.currentParallelism();
    return ready.size() == workers && gateways.size() == workers;
  }

  /** Workers send nothing before their first control state, so no frame outruns its receiver. */
  private void sendControlIfAllReady() {
    if (isAllReady()) {
      hasStarted = true;
      condition.allReady();
      watch.setRunning(true);
      Runnable send = () -> sendToAll(new Messages.SetControl(control));
      if (cuts == null) {
        send.run();
      } else {
        cuts.run(send);
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task over if an event is lost.
  private void sendToAll(OperatorEvent event) {
    gateways.values().forEach(gateway -> gateway.sendEvent(event));
  }

  /** The control state is the operator's latest word, which no restore may roll back. */
  @Override
  public void checkpointCoordinator(long checkpointId, CompletableFuture<byte[]> result) {
    if (cuts == null) {
      result.complete(new byte[0]);
    } else if (gateways.size() < context.currentParallelism()) {
      // It began just before a failure. Flink gives it up at the restart, but may not say so.
      result.completeExceptionally(new IllegalStateException("The topology is restarting"));
    } else {
      watch.cutting(result);
      cuts.request(checkpointId, result);
    }
  }

  @Override
  public void resetToCheckpoint(long checkpointId, byte @Nullable [] data) throws IOException {
    ready.clear();
    watch.setRunning(false);
    if (cuts != null) {
      cuts.reset(checkpointId, data);
    }
  }

  @Override
  public void subtaskReset(int worker, long checkpointId) {
    ready.remove(worker);
    if (cuts != null) {
      cuts.reset(checkpointId);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    if (cuts != null) {
      watch.completed();
      condition.checkpoints(null, Duration.ZERO);
      cuts.completed(checkpointId);
    }
  }

  @Override
  public void notifyCheckpointAborted(long checkpointId) {
    if (cuts != null) {
      cuts.aborted(checkpointId);
    }
  }

  @Override
  public void start() throws IOException {
    control = controlFile.recover(this::report).orElse(control);
    if (cuts != null) {
      watchCheckpoints(null);
    }
  }

  @Override
  public void close() {
    isClosed = true;
  }
}
