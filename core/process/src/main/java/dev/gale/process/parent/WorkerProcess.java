package dev.gale.process.parent;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.process.protocol.BodyReader;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A worker in a JVM of its own. However that JVM ends unasked, the host gets an error with the
 * cause, and is told to fail over.
 */
public final class WorkerProcess implements Worker, CheckpointParticipant {
  /** Flink ends a whole TaskManager when one task takes three minutes to cancel. */
  private static final Duration MAX_WAIT = Duration.ofMinutes(1);

  private final WorkerSupervisor supervisor;
  private final Duration closeWait;

  private WorkerProcess(WorkerSupervisor supervisor, Duration shutdownWait) {
    this.supervisor = supervisor;
    // Cleanups, worker hooks and shutdown hooks each get that wait, and interrupts a moment.
    Duration needed = shutdownWait.multipliedBy(4).plusSeconds(5);
    closeWait = needed.compareTo(MAX_WAIT) < 0 ? needed : MAX_WAIT;
  }

  /** Returns at once. The deployment's class path must be of files on this machine. */
  public static WorkerProcess start(
      Deployment deployment, int index, WorkerHost host, TaskManagerSetup taskManager) {
    WorkerSupervisor supervisor = new WorkerSupervisor(deployment, index, host, taskManager);
    Thread thread = new Thread(supervisor, supervisor.name());
    thread.setDaemon(true);
    thread.start();
    return new WorkerProcess(supervisor, deployment.setup().jvm().limits().shutdown());
  }

  /** Completes once the worker takes messages, which never happens if its JVM fails first. */
  public CompletableFuture<Void> started() {
    return supervisor.started.copy();
  }

  @Override
  public void receive(byte[] frame) {
    supervisor.send(new Message(Kind.FRAME, frame));
  }

  @Override
  public void control(byte[] control) {
    supervisor.send(new Message(Kind.CONTROL, control));
  }

  @Override
  public void requestReport() {
    supervisor.send(new Message(Kind.REQUEST_REPORT, 0));
  }

  @Override
  public Traffic traffic(String component) {
    return supervisor.figures.trafficOf(component);
  }

  @Override
  public CheckpointParticipant cuts() {
    return this;
  }

  @Override
  public void restore(Notes notes, boolean isRecovery) {
    supervisor.send(
        new Message(Kind.RESTORE, new BodyWriter().object(notes).flag(isRecovery).toBytes()));
  }

  @Override
  public void cut(long id) {
    supervisor.send(new Message(Kind.CUT, id));
  }

  @Override
  public void saved(long id) {
    supervisor.send(new Message(Kind.SAVED, id));
  }

  @Override
  public void commit(long id) {
    supervisor.send(new Message(Kind.COMMIT, id));
  }

  @Override
  public void release(long id) {
    supervisor.send(new Message(Kind.RELEASE, id));
  }

  @Override
  public boolean suspend() {
    return supervisor.started.isDone() && agreesTo(Kind.SUSPEND);
  }

  @Override
  public boolean rejoin() {
    supervisor.requests.forgetTables();
    return agreesTo(Kind.REJOIN);
  }

  private boolean agreesTo(Kind call) {
    return supervisor
        .calls
        .begin(call, Message.EMPTY)
        .orTimeout(MAX_WAIT.toSeconds(), TimeUnit.SECONDS)
        .handle((reply, failure) -> failure == null && new BodyReader(reply).flag())
        .join();
  }

  /** Returns once the JVM and all that it has started are gone. */
  @Override
  public void close() {
    supervisor.stopWithin(closeWait).join();
  }
}
