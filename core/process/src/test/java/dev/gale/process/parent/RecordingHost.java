package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.WorkerHost;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Stands in for Flink, and notes a worker's calls as text. */
final class RecordingHost implements WorkerHost {
  final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
  final List<ComponentError> errors = new CopyOnWriteArrayList<>();
  final Map<String, Metric> metrics = new ConcurrentHashMap<>();

  private final Path directory;

  RecordingHost(Path directory) {
    this.directory = directory;
  }

  @Override
  public Wire edge(String from, String to) {
    return (worker, frame) -> calls.add(from + ">" + to + " " + worker + Arrays.toString(frame));
  }

  @Override
  public Wire feedback() {
    return (worker, frame) -> calls.add("feedback " + worker + Arrays.toString(frame));
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public Optional<Storage> storage() {
    return Optional.of(new OneFile());
  }

  @Override
  public void report(byte[] report) {
    calls.add(new String(report, UTF_8));
  }

  @Override
  public void reportError(ComponentError error) {
    errors.add(error);
  }

  @Override
  public void addMetric(Metric metric) {
    metrics.put(metric.component() + "/" + metric.task() + "/" + metric.name(), metric);
  }

  @Override
  public StateStore stateStore() {
    return (component, task, name, keyGroup) -> {
      calls.add("open %s %d %s %d".formatted(component, task, name, keyGroup));
      return new MemoryTable();
    };
  }

  @Override
  public void cutDone(long id, Notes notes) {
    calls.add("cut " + id + " " + notes.byComponent());
  }

  @Override
  public void commitDone(long id) {
    calls.add("committed " + id);
  }

  @Override
  public void failOver(Throwable cause) {
    calls.add("fail over: " + cause.getMessage());
  }

  private static final class MemoryTable implements StateStore.Table {
    private final Map<byte[], byte[]> entries = new ConcurrentSkipListMap<>(Arrays::compare);

    @Override
    public byte @Nullable [] get(byte[] key) {
      return entries.get(key);
    }

    @Override
    public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
      changes.forEach(change -> entries.compute(change.getKey(), (key, old) -> change.getValue()));
    }

    @Override
    public Iterator<Map.Entry<byte[], byte[]>> scan() {
      return entries.entrySet().iterator();
    }
  }

  private static final class OneFile implements Storage {
    @Override
    public InputStream read(String path) throws FileNotFoundException {
      if (!path.equals("blobs/a")) {
        throw new FileNotFoundException(path);
      }
      return new ByteArrayInputStream(new byte[600_000]);
    }

    @Override
    public List<String> list(String folder) {
      return List.of(folder + "/a");
    }

    @Override
    public void write(String path, InputStream content) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void delete(String path) {
      throw new UnsupportedOperationException();
    }
  }
}
