package dev.gale.flink.task;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.Worker;
import dev.gale.bridge.WorkerHost;
import dev.gale.bridge.loader.TopologyClassLoader;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.ship.JobJar;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** The port that also starts its slot's worker, and links it to the coordinator. */
final class HeadOperator extends PortOperator implements WorkerHost {
  private static final long TRAFFIC_PERIOD_MILLIS = Duration.ofSeconds(1).toMillis();

  private final Launch launch;
  private final Deployment deployment;
  private final transient Environment environment;
  private final transient OperatorEventGateway coordinator;
  private transient @Nullable Path directory;
  private transient @Nullable TopologyClassLoader ownLoader;
  private transient @Nullable Worker worker;

  HeadOperator(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters, Launch launch) {
    super(parameters, Port.HEAD, launch.id());
    this.launch = launch;
    deployment = launch.deployment();
    environment = parameters.getContainingTask().getEnvironment();
    var events = parameters.getOperatorEventDispatcher();
    coordinator = events.getOperatorEventGateway(getOperatorID());
    events.registerEventHandler(getOperatorID(), this::take);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Both actions fail the task if they throw.
  public void open() throws Exception {
    super.open();
    directory = WorkerFittings.createDirectory(environment);
    Worker created = createWorker();
    worker = created;
    int portsOfGale = hasState() ? 3 : 2;
    slot.host(created, deployment.vertices().size() + portsOfGale)
        .thenRun(() -> tell(new Messages.Ready()));
    getProcessingTimeService()
        .scheduleWithFixedDelay(
            time -> showTrafficOf(created), TRAFFIC_PERIOD_MILLIS, TRAFFIC_PERIOD_MILLIS);
  }

  private Worker createWorker() throws IOException {
    ClassLoader loader = SharedLoaders.find(environment.getJobID().toHexString());
    Deployment here = deployment;
    if (loader == null && deployment.classPath().equals(ClassPath.INHERITED)) {
      loader = getUserCodeClassloader(); // Part of a user's job, whose jar has everything.
    } else if (loader == null) {
      here = JobJar.unpack(deployment, getUserCodeClassloader(), directory().resolve("lib"));
      ownLoader = new TopologyClassLoader(here.classPath(), Worker.class.getClassLoader());
      loader = ownLoader;
    }
    WorkerFittings.releaseThreadsWithLoader(getRuntimeContext());
    try (var unused = TemporaryClassLoaderContext.of(loader)) {
      return ServiceLoader.load(Worker.Factory.class, loader)
          .findFirst()
          .orElseThrow(() -> new IOException("No Gale runtime in " + deployment.classPath()))
          .create(here, environment.getTaskInfo().getIndexOfThisSubtask(), this);
    }
  }

  private void take(OperatorEvent event) {
    Worker running = Objects.requireNonNull(worker);
    if (event instanceof Messages.SetControl set) {
      running.control(set.control());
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
    Objects.requireNonNull(worker).cuts().saved(id);
    tell(new Messages.Saved(id));
  }

  @Override
  public void cutDone(long id, Notes notes) {
    tell(new Messages.CutDone(id, notes));
  }

  @Override
  public void commitDone(long id) {
    tell(new Messages.CommitDone(id));
  }

  @Override
  public StateStore stateStore() {
    return ((StateOperator) Objects.requireNonNull(slot.find(Port.STATE))).store();
  }

  @Override
  public <T> T border(Class<T> type) {
    return type.cast(slot.border().join());
  }

  private void showTrafficOf(Worker running) {
    for (Deployment.Vertex vertex : deployment.vertices()) {
      PortOperator operator = slot.find(new Port(vertex.component()));
      if (operator != null) {
        operator.showTraffic(running.traffic(vertex.component()));
      }
    }
  }

  private void tell(OperatorEvent event) {
    onTaskThread(() -> coordinator.sendEventToCoordinator(event));
  }

  @Override
  public Wire edge(String from, String to) {
    return wire(new Port(from), new Port(to));
  }

  @Override
  public Wire wayBack() {
    return wire(Port.HEAD, Port.WAY_BACK);
  }

  private Wire wire(Port from, Port to) {
    OutputTag<Tuple2<Integer, byte[]>> tag = to.tag();
    return (target, frame) -> Objects.requireNonNull(slot.find(from)).send(tag, target, frame);
  }

  @Override
  public Path directory() {
    return Objects.requireNonNull(directory);
  }

  @Override
  public Optional<Storage> storage() {
    return launch.storage();
  }

  @Override
  public void report(byte[] report) {
    tell(new Messages.Report(report));
  }

  @Override
  public void reportError(ComponentError error) {
    tell(new Messages.Failure(error));
  }

  @Override
  public void addMetric(String component, int task, String name, Supplier<Number> value) {
    WorkerFittings.addMetric(getMetricGroup(), component, task, name, value);
  }

  /** By mail, so that the error reported just before it reaches the coordinator first. */
  @Override
  public void failOver(Throwable cause) {
    if (cause instanceof ExceptionInInitializerError) {
      SharedLoaders.renew(environment.getJobID().toHexString(), deployment.classPath());
    }
    onTaskThread(() -> environment.failExternally(cause));
  }

  @Override
  public void close() throws Exception {
    super.close();
    if (worker != null) {
      worker.close(); // Another task may have closed the slot before the worker was in it.
    }
    if (ownLoader != null) {
      ownLoader.close();
    }
    if (directory != null) {
      FileUtils.deleteDirectoryQuietly(directory.toFile());
    }
  }
}
