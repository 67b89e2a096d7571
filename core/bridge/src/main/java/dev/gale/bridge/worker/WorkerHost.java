package dev.gale.bridge.worker;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** What Flink does for a worker. Thread-safe, and no method blocks. */
public interface WorkerHost {

  /** Storm's first worker port. */
  int FIRST_PORT = 6700;

  /**
   * One of a task's metrics. Neither of its functions may block.
   *
   * @param onRead tells the worker that somebody looks at its metrics
   */
  record Metric(String component, int task, String name, Supplier<Number> value, Runnable onRead) {}

  /** Sends frames to other workers. Frames for one worker arrive in order. */
  interface Wire {
    void send(int worker, byte[] frame);
  }

  /** The Flink edge from one component to another that lists it among its inputs. */
  Wire edge(String from, String to);

  /** The feedback channel, for acks, credits and loops. No data edge can hold it up. */
  Wire feedback();

  /** Whether the worker has a JVM to itself, so that {@link #failOver} brings a new one. */
  default boolean givesOwnJvm() {
    return false;
  }

  /** The port that names the worker with this index. Nothing listens on it. */
  default int port(int index) {
    return FIRST_PORT + index;
  }

  /** A folder of this worker's own, deleted when it closes. */
  Path directory();

  /** The cluster's storage, if workers can reach it. */
  Optional<Storage> storage();

  /** Replaces this worker's report. */
  void report(byte[] report);

  void reportError(ComponentError error);

  /** Whoever watches the worker's JVM has heard nothing from it for so long, or for 0 s again. */
  default void reportSilence(long seconds) {}

  /** Adds a metric to Flink's. */
  void addMetric(Metric metric);

  /** Only for a deployment with managed state, and after the first control state. */
  StateStore stateStore();

  /** Every executor has passed the cut, and its state is in the store. */
  void cutDone(long id, Notes notes);

  /** Every stateful bolt has had its {@code preCommit} for this checkpoint. */
  void commitDone(long id);

  /**
   * What the Flink program around this worker offers the components at its border. It alone may
   * wait, until that is there.
   */
  default <T> T border(Class<T> type) {
    throw new UnsupportedOperationException("This worker is not part of a Flink program");
  }

  /** Has Flink restart the job's tasks, with a new worker in place of this one. */
  void failOver(Throwable cause);

  /** The same, to go back to the last checkpoint, but this worker may go on. */
  default void rollBack(Throwable cause) {
    failOver(cause);
  }
}
