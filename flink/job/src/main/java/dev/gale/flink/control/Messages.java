package dev.gale.flink.control;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.bridge.state.CheckpointRecord;
import dev.gale.bridge.state.Notes;
import java.util.List;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/** What clients, a topology's coordinator and its workers say to each other. */
@SuppressWarnings("ArrayRecordComponent") // Opaque payloads, never compared or changed.
public final class Messages {
  /** From a client to the coordinator. */
  public interface Request extends CoordinationRequest {}

  /** From the coordinator to a client. */
  public interface Response extends CoordinationResponse {}

  /** Between the coordinator and a worker. */
  public interface Event extends OperatorEvent {}

  /** From a subtask: the worker of an earlier attempt that it has found in its process. */
  public record Arrived(int worker, String id) implements Event {
    public static final Arrived EMPTY = new Arrived(-1, "");
  }

  /**
   * To each subtask, once all have arrived.
   *
   * @param keepsWorker whether the one that it has found goes on
   */
  public record Assigned(List<Integer> subtaskByWorker, boolean keepsWorker) implements Event {}

  /** From a worker: all tasks of its slot are open, so it can take frames. */
  public record Ready(String id) implements Event {}

  /** From a client to every worker, which repeats it: the tasks are about to end for good. */
  public record Stop() implements Event, Request {}

  /** From a worker. */
  public record Report(byte[] report) implements Event {}

  /** From a worker with state, when it is asked for a report: the entries that it has scanned. */
  public record Scanned(long entries) implements Event {}

  /** From a worker that restores its state: what that takes on its disk so far. */
  public record Restoring(long bytes) implements Event {}

  /** From a worker. */
  public record Failure(ComponentError error) implements Event {}

  /** From a TaskManager: it has not heard from the worker's JVM for so long, or for 0 s again. */
  public record Silence(long seconds) implements Event {}

  /** To every subtask, which does nothing. That it arrives shows that its TaskManager is alive. */
  public record Ping() implements Event {
    @Override
    public boolean isLossTolerant() {
      return true;
    }
  }

  /** From a client to the coordinator, and from there to every worker. */
  public record SetControl(byte[] control) implements Event, Request {}

  /** To every worker, once in each attempt and before its first control state. */
  public record Restored(Notes notes, boolean isRecovery) implements Event {}

  /** To every worker. Flink sends the checkpoint's barriers only when all have answered. */
  public record Cut(long id) implements Event {}

  /** From a worker. */
  public record CutDone(long id, Notes notes) implements Event {}

  /** From a worker: the barrier has passed its state. */
  public record Saved(long id) implements Event {}

  /** To every worker: the checkpoint is complete. */
  public record Commit(long id) implements Event {}

  /** From a worker. */
  public record CommitDone(long id) implements Event {}

  /** To every worker, once all have committed. */
  public record Release(long id) implements Event {}

  /** To every worker, which answers with a {@link Report}. */
  public record RequestReport() implements Event {
    @Override
    public boolean isLossTolerant() {
      return true;
    }
  }

  /**
   * From a client.
   *
   * @param withFreshReports whether the workers are asked first
   * @param withPing whether their TaskManagers are
   */
  public record GetStatus(boolean withFreshReports, boolean withPing) implements Request {
    public GetStatus() {
      this(false, false);
    }
  }

  /** From a client that did not deploy the topology. The answer is its {@link Launch}. */
  public record GetLaunch() implements Request {}

  /**
   * The answer to the other requests.
   *
   * @param hasStarted whether this JobManager has seen all workers start
   * @param hasFailed whether it has seen an attempt fail
   * @param failure the first cause that it was told of
   * @param placedWorkers how many have a slot
   * @param readyWorkers how many of those have read their state and started
   * @param scannedEntries the sum of the last {@link Scanned} of each
   * @param restoredBytes the same for {@link Restoring}, or 0 if none has told
   * @param condition null from a job of an earlier release
   */
  public record Status(
      boolean hasStarted,
      boolean hasFailed,
      @Nullable String failure,
      byte[] control,
      List<byte[]> reports,
      List<ComponentError> errors,
      List<CheckpointRecord> checkpoints,
      int placedWorkers,
      int readyWorkers,
      long scannedEntries,
      long restoredBytes,
      @Nullable JobCondition condition)
      implements Response {

    public Status with(JobCondition latest) {
      return new Status(
          hasStarted,
          hasFailed,
          failure,
          control,
          reports,
          errors,
          checkpoints,
          placedWorkers,
          readyWorkers,
          scannedEntries,
          restoredBytes,
          latest);
    }

    public JobSnapshot toSnapshot(@Nullable String restoreProgress) {
      return new JobSnapshot(
          control,
          reports,
          errors,
          checkpoints,
          restoreProgress,
          placedWorkers,
          readyWorkers,
          condition);
    }
  }

  private Messages() {}
}
