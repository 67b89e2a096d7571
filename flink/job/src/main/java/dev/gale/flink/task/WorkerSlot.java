package dev.gale.flink.task;

import dev.gale.flink.control.VertexName;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.TaskInfo;
import org.jspecify.annotations.Nullable;

/**
 * Where the co-located tasks of one worker find each other. They all fail over together, so they
 * agree on the attempt number. Thread-safe.
 */
public final class WorkerSlot {
  private record Key(JobID job, String launch, int worker, int attempt) {}

  private static final Map<Key, WorkerSlot> OPEN = new ConcurrentHashMap<>();

  private final Key key;
  private final Map<VertexName, PortOperator> ports = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> allAttached = new CompletableFuture<>();
  private final CompletableFuture<Object> border = new CompletableFuture<>();
  private volatile int expectedPorts = Integer.MAX_VALUE;
  private volatile @Nullable HostedWorker hosted;
  private volatile boolean isClosed;

  private WorkerSlot(Key key) {
    this.key = key;
  }

  public static WorkerSlot of(JobID job, TaskInfo task, String launchId) {
    Key key = new Key(job, launchId, task.getIndexOfThisSubtask(), task.getAttemptNumber());
    return OPEN.computeIfAbsent(key, WorkerSlot::new);
  }

  /** Installs the worker; the result completes when that many ports have opened. */
  CompletableFuture<Void> host(HostedWorker hosted, int expectedPorts) {
    this.hosted = hosted;
    this.expectedPorts = expectedPorts;
    completeIfAllAttached();
    return allAttached;
  }

  void attach(VertexName port, PortOperator operator) {
    ports.put(port, operator);
    completeIfAllAttached();
  }

  private void completeIfAllAttached() {
    if (ports.size() >= expectedPorts) {
      allAttached.complete(null);
    }
  }

  @Nullable PortOperator find(VertexName port) {
    return ports.get(port);
  }

  /** An operator of the Flink program around the topology completes it, if there is one. */
  public CompletableFuture<Object> border() {
    return border;
  }

  void receive(byte[] frame) {
    HostedWorker current = hosted;
    if (!isClosed) {
      Objects.requireNonNull(current, "A frame came before its worker").worker().receive(frame);
    }
  }

  /** Once any task of the slot has closed, its worker is no longer the others' to steer. */
  synchronized void whileOpen(Runnable action) {
    if (!isClosed) {
      action.run();
    }
  }

  /** The first task to close stops or suspends the worker, and the others wait for that. */
  public synchronized void close() {
    OPEN.remove(key, this);
    border.cancel(false);
    isClosed = true;
    HostedWorker leaving = hosted;
    if (leaving != null) {
      hosted = null;
      HostedWorkers.leave(leaving);
    }
  }
}
