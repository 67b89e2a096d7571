package dev.gale.flink.task;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.worker.Worker;
import dev.gale.flink.control.JobShape;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.control.VertexName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/** The port that also gives its slot a worker, and links that to the coordinator. */
final class HeadOperator extends PortOperator {
  private static final long TRAFFIC_PERIOD_MILLIS = Duration.ofSeconds(5).toMillis();

  private final Launch launch;
  private final Deployment deployment;
  private final boolean isOwnJob;
  private final transient Environment environment;
  private final transient OperatorEventGateway coordinator;

  /** A worker of an earlier attempt, until the coordinator says whether it goes on. */
  private transient @Nullable HostedWorker claimed;

  private transient @Nullable HostedWorker hosted;
  private long openedAtTurn;
  private transient volatile List<Integer> subtaskByWorker = List.of();

  /**
   * Starts nothing yet.
   *
   * @param isOwnJob false within a user's Flink job, whose end Gale cannot tell from a restart
   */
  HeadOperator(
      StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters,
      Launch launch,
      boolean isOwnJob) {
    super(parameters, VertexName.HEAD, launch.id());
    this.launch = launch;
    this.isOwnJob = isOwnJob;
    deployment = launch.deployment();
    environment = parameters.getContainingTask().getEnvironment();
    var events = parameters.getOperatorEventDispatcher();
    coordinator = events.getOperatorEventGateway(getOperatorID());
    events.registerEventHandler(getOperatorID(), event -> slot.whileOpen(() -> take(event)));
  }

  @Override
  public void open() throws Exception {
    super.open();
    TaskResources.releaseWithLoader(getRuntimeContext());
    // Flink keeps each subtask's state apart, so a worker with checkpoints must keep to its own.
    boolean mayChangeSubtask =
        isOwnJob && deployment.checkpointing() == null && deployment.workers() > 1;
    openedAtTurn = HostedWorkers.turn();
    claimed = HostedWorkers.claim(environment.getJobID(), subtask(), mayChangeSubtask);
    if (!mayChangeSubtask) {
      host(new Messages.Assigned(IntStream.range(0, deployment.workers()).boxed().toList(), true));
    } else if (claimed == null) {
      tell(Messages.Arrived.EMPTY);
    } else {
      tell(new Messages.Arrived(claimed.index, claimed.id));
    }
  }

  private int subtask() {
    return environment.getTaskInfo().getIndexOfThisSubtask();
  }

  int subtaskOf(int worker) {
    return subtaskByWorker.get(worker);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both actions fail the task if they throw.
  private void host(Messages.Assigned assigned) throws IOException {
    subtaskByWorker = assigned.subtaskByWorker();
    HostedWorker earlier = claimed;
    claimed = null;
    HostedWorker current =
        earlier != null && assigned.keepsWorker() && earlier.rejoin() ? earlier : replace(earlier);
    hosted = current;
    current.attach(this);
    int portsOfGale = hasState() ? 3 : 2;
    slot.host(current, new JobShape(deployment).componentVertices().size() + portsOfGale)
        .runAfterBoth(current.started(), () -> tell(new Messages.Ready(current.id)));
    getProcessingTimeService()
        .scheduleWithFixedDelay(
            time -> showTrafficOf(current.worker()), TRAFFIC_PERIOD_MILLIS, TRAFFIC_PERIOD_MILLIS);
  }

  private HostedWorker replace(@Nullable HostedWorker earlier) throws IOException {
    if (earlier != null) {
      HostedWorkers.close(earlier);
    }
    HostedWorker fresh = new HostedWorker(environment, launch, subtaskByWorker.indexOf(subtask()));
    if (earlier != null) {
      fresh.succeed(earlier);
    }
    try {
      fresh.createWorker(environment, getUserCodeClassloader());
    } catch (IOException | RuntimeException | Error e) {
      fresh.close();
      throw e;
    }
    if (isOwnJob) {
      HostedWorkers.add(fresh);
    }
    return fresh;
  }

  private void take(OperatorEvent event) {
    if (event instanceof Messages.Assigned assigned) {
      try {
        host(assigned);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return;
    }
    HostedWorker current = Objects.requireNonNull(hosted);
    Worker running = current.worker();
    if (event instanceof Messages.SetControl set) {
      HostedWorkers.closeWaiting(current.job, openedAtTurn);
      running.control(set.control());
    } else if (event instanceof Messages.RequestReport) {
      if (slot.find(VertexName.STATE) instanceof StateOperator state) {
        tell(new Messages.Scanned(state.store().scannedEntries()));
      }
      running.requestReport();
    } else if (event instanceof Messages.Stop) {
      HostedWorkers.remove(current);
      tell(event);
    } else if (event instanceof Messages.Restored restored) {
      running.cuts().restore(restored.notes(), restored.isRecovery());
    } else if (event instanceof Messages.Cut cut) {
      running.cuts().cut(cut.id());
    } else if (event instanceof Messages.Commit commit) {
      running.cuts().commit(commit.id());
    } else if (event instanceof Messages.Release release) {
      running.cuts().release(release.id());
    }
  }

  private boolean hasState() {
    return deployment.checkpointing() != null && deployment.checkpointing().hasState();
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    if (deployment.checkpointing() != null && !hasState()) {
      saved(context.getCheckpointId());
    }
  }

  /** For any thread. */
  void saved(long id) {
    Objects.requireNonNull(hosted).worker().cuts().saved(id);
    tell(new Messages.Saved(id));
  }

  private void showTrafficOf(Worker running) {
    for (Deployment.Vertex vertex : deployment.vertices()) {
      PortOperator operator = slot.find(new VertexName(vertex.component()));
      if (operator != null) {
        operator.showTraffic(running.traffic(vertex.component()));
      }
    }
  }

  /** For any thread. */
  void tell(OperatorEvent event) {
    onTaskThread(() -> coordinator.sendEventToCoordinator(event));
  }

  /** By mail, so that the error reported just before it reaches the coordinator first. */
  void fail(Throwable cause) {
    onTaskThread(() -> environment.failExternally(cause));
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (claimed != null) {
      HostedWorkers.leave(claimed);
    }
  }
}
