package dev.gale.flink.task;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.flink.control.JobShape;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.control.VertexName;
import dev.gale.flink.ship.JobJar;
import dev.gale.process.parent.FileCache;
import dev.gale.process.parent.TaskManagerSetup;
import dev.gale.process.parent.WorkerDirectory;
import dev.gale.process.parent.WorkerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * One worker's place in a TaskManager: its process, its folder, and its line to the tasks that host
 * it. It outlives those tasks when Flink restarts them, as a Storm worker outlives its peers.
 * Thread-safe.
 */
final class HostedWorker implements WorkerHost {
  private static final int MAX_WAITING_ERRORS = 10;

  final String id = UUID.randomUUID().toString();
  final JobID job;
  final int index;

  private final Launch launch;
  private final Path directory;
  private final List<Metric> metrics = new ArrayList<>();
  private final Deque<ComponentError> waitingErrors = new ArrayDeque<>();
  private @Nullable Worker worker;
  private byte @Nullable [] lastReport;
  private @Nullable Throwable waitingFailure;

  private volatile boolean hasFailed;

  /** Null between two attempts. */
  private volatile @Nullable HeadOperator head;

  HostedWorker(Environment task, Launch launch, int index) throws IOException {
    this.launch = launch;
    this.index = index;
    job = task.getJobID();
    directory = TaskResources.createDirectory(task);
  }

  /** A topology that came in a job jar gets a JVM. Others run where their classes are. */
  void createWorker(Environment task, ClassLoader jobLoader) throws IOException {
    Deployment deployment = launch.deployment();
    ClassLoader shared = SharedLoaders.find(job.toHexString());
    if (shared == null && !deployment.classPath().equals(ClassPath.INHERITED)) {
      TaskManagerSetup taskManager = TaskResources.setupOf(task);
      Deployment unpacked =
          JobJar.unpack(
              deployment,
              jobLoader,
              new FileCache(taskManager.cache()),
              WorkerDirectory.ownFolderIn(directory));
      worker = WorkerProcess.start(unpacked, index, this, taskManager);
      return;
    }
    ClassLoader loader = shared == null ? jobLoader : shared;
    try (var unused = TemporaryClassLoaderContext.of(loader)) {
      worker =
          ServiceLoader.load(Worker.Factory.class, loader)
              .findFirst()
              .orElseThrow(() -> new IOException("No Gale runtime in " + deployment.classPath()))
              .create(deployment, index, this);
    }
  }

  /** Completes once the worker takes frames and control states. */
  CompletableFuture<Void> started() {
    return worker() instanceof WorkerProcess process
        ? process.started()
        : CompletableFuture.completedFuture(null);
  }

  Worker worker() {
    return Objects.requireNonNull(worker);
  }

  /** Keeps what a worker said as it died while the JobManager was away. */
  void succeed(HostedWorker earlier) {
    synchronized (earlier) {
      earlier.waitingErrors.forEach(this::reportError);
    }
  }

  /** Tells the new tasks, and their coordinator, what they have missed. */
  synchronized void attach(HeadOperator host) {
    head = host;
    metrics.forEach(metric -> TaskResources.addMetric(host.getMetricGroup(), metric));
    if (lastReport != null) {
      report(lastReport);
    }
    while (!waitingErrors.isEmpty()) {
      reportError(waitingErrors.remove());
    }
    if (waitingFailure != null) {
      host.fail(waitingFailure);
      waitingFailure = null;
    }
  }

  /** Returns whether the worker waits for the next attempt. */
  boolean detach() {
    boolean waits = !hasFailed && worker().suspend();
    if (waits) {
      head = null;
    }
    return waits;
  }

  /** Returns false if the worker has failed while it waited. */
  boolean rejoin() {
    synchronized (this) {
      waitingFailure = null; // The worker now looks for itself at what has failed.
    }
    return !hasFailed && worker().rejoin();
  }

  void close() {
    if (worker != null) {
      worker.close();
    }
    head = null;
    FileUtils.deleteDirectoryQuietly(directory.toFile());
  }

  private void tell(OperatorEvent event) {
    HeadOperator host = head;
    if (host != null) {
      host.tell(event);
    }
  }

  @Override
  public Wire edge(String from, String to) {
    return new JobShape(launch.deployment()).hasComponentVertices()
        ? wire(new VertexName(from), new VertexName(to))
        : feedback();
  }

  @Override
  public Wire feedback() {
    return wire(VertexName.HEAD, VertexName.FEEDBACK);
  }

  private Wire wire(VertexName from, VertexName to) {
    OutputTag<Tuple2<Integer, byte[]>> tag = to.tag();
    return (target, frame) -> {
      HeadOperator host = head;
      if (host != null) {
        Objects.requireNonNull(host.slot.find(from)).send(tag, host.subtaskOf(target), frame);
      }
    };
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public Optional<Storage> storage() {
    return launch.storage();
  }

  @Override
  public synchronized void report(byte[] report) {
    lastReport = report;
    tell(new Messages.Report(report));
  }

  @Override
  public synchronized void reportError(ComponentError error) {
    if (head != null) {
      tell(new Messages.Failure(error));
    } else if (waitingErrors.size() < MAX_WAITING_ERRORS) {
      waitingErrors.add(error);
    }
  }

  @Override
  public void reportSilence(long seconds) {
    tell(new Messages.Silence(seconds));
  }

  @Override
  public synchronized void addMetric(Metric metric) {
    metrics.add(metric);
    HeadOperator host = head;
    if (host != null) {
      TaskResources.addMetric(host.getMetricGroup(), metric);
    }
  }

  @Override
  public StateStore stateStore() {
    return ((StateOperator)
            Objects.requireNonNull(Objects.requireNonNull(head).slot.find(VertexName.STATE)))
        .store();
  }

  @Override
  public void cutDone(long cut, Notes notes) {
    tell(new Messages.CutDone(cut, notes));
  }

  @Override
  public void commitDone(long cut) {
    tell(new Messages.CommitDone(cut));
  }

  @Override
  public <T> T border(Class<T> type) {
    return type.cast(Objects.requireNonNull(head).slot.border().join());
  }

  @Override
  public void failOver(Throwable cause) {
    hasFailed = true;
    if (cause instanceof ExceptionInInitializerError) {
      SharedLoaders.renew(job.toHexString(), launch.deployment().classPath());
    }
    rollBack(cause);
  }

  @Override
  public synchronized void rollBack(Throwable cause) {
    HeadOperator host = head;
    if (host == null) {
      waitingFailure = cause;
    } else {
      host.fail(cause);
    }
  }
}
