package dev.gale.process.child;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Calls;
import dev.gale.process.protocol.Connection;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import dev.gale.process.protocol.Route;
import dev.gale.process.protocol.Start;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Passes a worker's calls on to its TaskManager. Thread-safe. */
final class RemoteHost implements WorkerHost {
  final RemoteMetrics metrics;

  private final Start start;
  private final List<String> components;
  private final Connection connection;
  private final Calls calls;

  RemoteHost(Start start, Connection connection, Calls calls) {
    this.start = start;
    this.connection = connection;
    this.calls = calls;
    components = start.deployment().vertices().stream().map(Deployment.Vertex::component).toList();
    metrics = new RemoteMetrics(connection::send);
  }

  @Override
  public Wire edge(String from, String to) {
    return wire(components.indexOf(from), components.indexOf(to));
  }

  @Override
  public Wire feedback() {
    return wire(Route.FEEDBACK, Route.FEEDBACK);
  }

  private Wire wire(int from, int to) {
    return (worker, frame) ->
        connection.send(new Message(Kind.FRAME, new Route(from, to, worker).number(), frame));
  }

  @Override
  public boolean givesOwnJvm() {
    return true;
  }

  @Override
  public int port(int index) {
    return start.port();
  }

  @Override
  public Path directory() {
    return Path.of("").toAbsolutePath();
  }

  @Override
  public Optional<Storage> storage() {
    return start.hasStorage()
        ? Optional.of(new RemoteStorage(calls, connection::send))
        : Optional.empty();
  }

  @Override
  public void report(byte[] report) {
    connection.send(new Message(Kind.REPORT, report));
  }

  @Override
  public void reportError(ComponentError error) {
    connection.send(new Message(Kind.ERROR, new BodyWriter().object(error).toBytes()));
  }

  @Override
  public void addMetric(Metric metric) {
    metrics.add(metric);
  }

  @Override
  public StateStore stateStore() {
    return new RemoteStateStore(calls, connection::send);
  }

  @Override
  public void cutDone(long id, Notes notes) {
    connection.send(new Message(Kind.CUT_DONE, id, new BodyWriter().object(notes).toBytes()));
  }

  @Override
  public void commitDone(long id) {
    connection.send(new Message(Kind.COMMIT_DONE, id));
  }

  @Override
  public void failOver(Throwable cause) {
    fail(Kind.FAIL_OVER, cause);
  }

  @Override
  public void rollBack(Throwable cause) {
    fail(Kind.ROLL_BACK, cause);
  }

  /** As text, since the TaskManager has none of the user's classes. The log has the stack. */
  private void fail(Kind how, Throwable cause) {
    Throwable telling =
        cause.getMessage() == null && cause.getCause() != null ? cause.getCause() : cause;
    connection.send(new Message(how, new BodyWriter().text(telling.toString()).toBytes()));
  }
}
