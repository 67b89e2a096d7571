package dev.gale.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;

/**
 * Stands in for Flink's checkpoint coordinator. It asks the topology's coordinator, then sends
 * barriers, and then waits for the snapshots. Only a savepoint may start beside another.
 */
final class SimulatedCheckpoints {
  private static final long LONGEST_INTERVAL_NANOS = 400_000_000;

  private static final class Checkpoint {
    final long id;
    final boolean isSavepoint;
    final Attempt attempt;
    final MemoryStore[] stores;
    byte[] manifest;
    long cutAt;
    int snapshots;

    Checkpoint(long id, boolean isSavepoint, Attempt attempt) {
      this.id = id;
      this.isSavepoint = isSavepoint;
      this.attempt = attempt;
      stores = new MemoryStore[attempt.size()];
    }
  }

  private final Simulation simulation;
  private final EventLoop loop;
  private final SimulatedJob job;
  private final List<Checkpoint> pending = new ArrayList<>();
  private Checkpoint latest;
  private long lastId;
  private long interval;
  private long progressBefore;

  SimulatedCheckpoints(Simulation simulation, SimulatedJob job) {
    this.simulation = simulation;
    this.job = job;
    loop = simulation.loop;
    if (simulation.scenario.plan.state().isCheckpointed()) {
      loop.soon(this::triggerAtIntervals);
    }
  }

  long latestId() {
    return latest == null ? OperatorCoordinator.NO_CHECKPOINT : latest.id;
  }

  byte[] latestManifest() {
    return latest == null ? null : latest.manifest;
  }

  MemoryStore restoredStoreOf(int subtask) {
    return latest == null ? new MemoryStore() : latest.stores[subtask].copy();
  }

  /** Checkpoints of a topology in which nothing moves would only take time. */
  private void triggerAtIntervals() {
    if (pending.isEmpty()) {
      long progress = simulation.journal.progress();
      interval = progress == progressBefore ? Math.min(2 * interval, LONGEST_INTERVAL_NANOS) : 0;
      progressBefore = progress;
      trigger(false);
    }
    interval = Math.max(interval, 64 * loop.pace);
    loop.after(loop.random.nextLong(interval), this::triggerAtIntervals);
  }

  void savepoint() {
    if (simulation.scenario.plan.state().isCheckpointed()
        && pending.stream().allMatch(other -> other.manifest != null)) {
      trigger(true);
    }
  }

  private void trigger(boolean isSavepoint) {
    if (job.attempt().isRunning()) {
      Checkpoint checkpoint = new Checkpoint(++lastId, isSavepoint, job.attempt());
      simulation.trace.note(isSavepoint ? "savepoint" : "checkpoint", checkpoint.id);
      pending.add(checkpoint);
      loop.soon(() -> askCoordinator(checkpoint));
      if (simulation.faults.disturbsCheckpoint()) {
        loop.after(
            loop.random.nextLong(128 * loop.pace),
            loop.oneIn(3) ? this::savepoint : () -> abort(checkpoint));
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The action only schedules.
  private void askCoordinator(Checkpoint checkpoint) {
    if (pending.contains(checkpoint)) {
      CompletableFuture<byte[]> answer = new CompletableFuture<>();
      answer.whenComplete(
          (manifest, failure) -> {
            checkpoint.cutAt = simulation.journal.progress();
            job.onMainThread(coordinator -> answered(checkpoint, manifest));
          });
      job.onMainThread(coordinator -> coordinator.checkpointCoordinator(checkpoint.id, answer));
    }
  }

  private void answered(Checkpoint checkpoint, byte[] manifest) {
    if (manifest == null) {
      abort(checkpoint);
    } else if (pending.contains(checkpoint)) {
      checkpoint.manifest = manifest;
      for (Gateway gateway : checkpoint.attempt.gateways()) {
        gateway.closeFor(checkpoint.id);
        gateway.subtask.barrier(
            checkpoint.id,
            () -> gateway.openAfter(checkpoint.id),
            snapshot -> acknowledge(checkpoint, gateway.subtask.index, snapshot));
      }
    }
  }

  private void acknowledge(Checkpoint checkpoint, int subtask, MemoryStore snapshot) {
    checkpoint.stores[subtask] = snapshot;
    // Flink tells no coordinator of a savepoint's end, and does not go back to one.
    if (++checkpoint.snapshots == checkpoint.stores.length
        && pending.remove(checkpoint)
        && !checkpoint.isSavepoint) {
      simulation.trace.note("completed", checkpoint.id);
      latest = checkpoint;
      simulation.journal.checkpointed(checkpoint.cutAt, MemoryStore.sum(checkpoint.stores));
      job.onMainThread(coordinator -> coordinator.notifyCheckpointComplete(checkpoint.id));
    }
  }

  void abortAll() {
    List.copyOf(pending).forEach(this::abort);
  }

  /** Barriers that are under way still arrive. */
  private void abort(Checkpoint checkpoint) {
    if (pending.remove(checkpoint)) {
      simulation.trace.note("aborted", checkpoint.id);
      job.onMainThread(coordinator -> coordinator.notifyCheckpointAborted(checkpoint.id));
    }
  }
}
