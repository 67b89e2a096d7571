package dev.gale.datastream.bolt;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.flink.task.TaskResources;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.flink.metrics.MetricGroup;

/**
 * Hosts a worker that has no peers and no coordinator.
 *
 * @param borders the input queue and the output queue
 * @param cuts gets the notes of each finished cut
 * @param committed the last cut that the bolt has committed
 */
record SingleWorkerHost(
    Consumer<Throwable> failTask,
    MetricGroup metrics,
    Path directory,
    HeapStore stateStore,
    List<Object> borders,
    BlockingQueue<Notes> cuts,
    AtomicLong committed)
    implements WorkerHost {

  @Override
  public Wire edge(String from, String to) {
    throw new IllegalStateException("A tuple of '%s' is for another subtask".formatted(from));
  }

  @Override
  public Wire feedback() {
    throw new IllegalStateException("An ack is for another subtask");
  }

  @Override
  public Optional<Storage> storage() {
    return Optional.empty();
  }

  /** No Nimbus asks for it. */
  @Override
  public void report(byte[] report) {}

  /** The worker has logged it. */
  @Override
  public void reportError(ComponentError error) {}

  @Override
  public void addMetric(Metric metric) {
    TaskResources.addMetric(metrics, metric);
  }

  @Override
  public void cutDone(long id, Notes notes) {
    cuts.add(notes);
  }

  @Override
  public void commitDone(long id) {
    committed.set(id);
  }

  @Override
  public <T> T border(Class<T> type) {
    return borders.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  @Override
  public void failOver(Throwable cause) {
    failTask.accept(cause);
  }
}
