package dev.gale.runtime.checkpoint;

import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Control;
import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.transport.Exchange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Passes cuts and commits to a worker's executors, and tells Flink when all have cut. Thread-safe.
 */
public final class WorkerCuts implements CheckpointParticipant {
  /** In a loop, the cut may be waiting for the very task that waits for its snapshot. */
  private static final Duration MAX_SNAPSHOT_WAIT = Duration.ofSeconds(5);

  private static final Duration SNAPSHOT_POLL = Duration.ofMillis(1);

  private final WorkerHost host;
  private final Scheduler scheduler;
  private final Exchange exchange;
  private final List<Runnable> wakeUps = new CopyOnWriteArrayList<>();
  private volatile Notes restored = Notes.NONE;
  private volatile boolean isRecovery;
  private volatile boolean isClosed;
  private volatile long requested;
  private volatile long committed;
  private volatile long released;
  private volatile long saved;

  /** The last cut that came before the executors started, which leaves all as it was restored. */
  private volatile long idleCut;

  private final Map<PlannedExecutor, Long> committedByExecutor = new HashMap<>();
  private long reportedCommit;
  private long completed;
  private boolean hasStarted;
  private boolean isHandingOver;
  private int arrived;
  private Notes gathered = Notes.NONE;

  public WorkerCuts(WorkerHost host, Exchange exchange, Scheduler scheduler) {
    this.host = host;
    this.scheduler = scheduler;
    this.exchange = exchange;
  }

  /** Adds an executor that takes part. */
  public synchronized void enrol(PlannedExecutor executor, boolean isStateful, Runnable wakeUp) {
    wakeUps.add(wakeUp);
    if (isStateful) {
      committedByExecutor.put(executor, 0L);
    }
  }

  /** All workers get controls and cuts in one order, so they agree on which cuts are idle. */
  public synchronized void control(Control control) {
    hasStarted |= control.opensComponents();
    isHandingOver = control.handover() != Control.Handover.NONE;
    commit(completed);
  }

  @Override
  public void restore(Notes notes, boolean isRecovery) {
    restored = notes;
    this.isRecovery = isRecovery;
  }

  @Override
  public synchronized void cut(long id) {
    if (!hasStarted) {
      idleCut = id;
      host.cutDone(id, Notes.NONE);
      return;
    }
    exchange.setCutting(true);
    requested = id;
    wakeUps.forEach(Runnable::run);
    arrive(id); // Counts as one, since markers from other workers may have been quicker.
  }

  public synchronized void passed(long id, String component, Map<String, String> notes) {
    if (!notes.isEmpty()) {
      gathered = gathered.updatedBy(new Notes(Map.of(component, notes)));
    }
    arrive(id);
  }

  private void arrive(long id) {
    if (++arrived > wakeUps.size()) {
      host.cutDone(id, gathered);
      arrived = 0;
      gathered = Notes.NONE;
    }
  }

  @Override
  public synchronized void saved(long id) {
    saved = Math.max(saved, id);
    exchange.setCutting(saved < requested);
  }

  @Override
  public synchronized void commit(long id) {
    completed = Math.max(completed, id);
    if (!isHandingOver && committed < completed) {
      committed = completed;
      wakeUps.forEach(Runnable::run);
      reportCommit();
    }
  }

  public synchronized void hasCommitted(PlannedExecutor executor, long id) {
    committedByExecutor.put(executor, id);
    reportCommit();
  }

  private void reportCommit() {
    long byAll = committedByExecutor.values().stream().reduce(committed, Math::min);
    if (byAll > reportedCommit) {
      reportedCommit = byAll;
      host.commitDone(byAll);
    }
  }

  @Override
  public void release(long id) {
    released = id;
    wakeUps.forEach(Runnable::run);
  }

  public long released() {
    return released;
  }

  public long requested() {
    return requested;
  }

  public long committed() {
    return committed;
  }

  /** Whether state that has passed this cut may reach the store before the next one. */
  public boolean mayWriteAfter(long cut) {
    return saved >= Math.max(cut, idleCut);
  }

  /** Waits a while for {@link #mayWriteAfter}, unless the thread is interrupted. */
  public void awaitSnapshotOf(long cut) {
    long start = scheduler.nanoTime();
    while (!mayWriteAfter(cut)
        && scheduler.nanoTime() - start < MAX_SNAPSHOT_WAIT.toNanos()
        && !Thread.currentThread().isInterrupted()) {
      scheduler.pause(SNAPSHOT_POLL);
    }
  }

  public Map<String, String> restoredNotesOf(String component) {
    return restored.of(component);
  }

  public boolean isRecovery() {
    return isRecovery;
  }

  public WorkerHost host() {
    return host;
  }

  /** The store that follows a rollback is not for the executors from before it. */
  public void close() {
    isClosed = true;
  }

  public StateStore store() {
    if (isClosed) {
      throw new IllegalStateException("The topology has gone back to a checkpoint");
    }
    return host.stateStore();
  }
}
