package dev.gale.flink.coordinator;

import dev.gale.bridge.state.CheckpointRecord;
import dev.gale.bridge.state.CheckpointRecord.Stage;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Notes;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.state.Manifest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a cut through the topology in front of each checkpoint. Flink waits for the coordinators
 * before it sends barriers, so those never wait for user code. Cuts take turns, since the store
 * holds one at a time. Flink calls it from one thread.
 */
final class CutCoordinator {
  private static final int RECORDS = 10;
  private static final Duration STUCK = Duration.ofMinutes(1);

  private static final class Request {
    final long id;
    final CompletableFuture<byte[]> manifest;
    final Set<Integer> cut = new HashSet<>();
    final Set<Integer> saved = new HashSet<>();
    boolean isReported;

    Request(long id, CompletableFuture<byte[]> manifest) {
      this.id = id;
      this.manifest = manifest;
    }
  }

  private final Launch launch;
  private final Checkpointing checkpointing;
  private final Consumer<Messages.Event> toWorkers;
  private final Consumer<String> trouble;
  private final InstantSource clock;
  private final Deque<Request> requests = new ArrayDeque<>();

  /** Those that Flink may yet go back to, of which it then names only the id. */
  private final NavigableMap<Long, Manifest> manifests = new TreeMap<>();

  private final NavigableMap<Long, CheckpointRecord> records = new TreeMap<>();
  private final Map<Integer, Long> committedByWorker = new HashMap<>();
  private long lastCompleted = -1;
  private long released;
  private @Nullable Request current;

  /** Not when Flink asked for it, as the workers' JVMs may have been starting then. */
  private Instant currentSince = Instant.MIN;

  private Notes notes = Notes.NONE;
  private boolean isRecovery;
  private boolean isRunning;

  CutCoordinator(
      Launch launch,
      Checkpointing checkpointing,
      Consumer<Messages.Event> toWorkers,
      Consumer<String> trouble,
      InstantSource clock) {
    this.launch = launch;
    this.checkpointing = checkpointing;
    this.toWorkers = toWorkers;
    this.trouble = trouble;
    this.clock = clock;
  }

  /**
   * All workers are ready. {@code sendControl} must come between their state and their first cut.
   */
  void run(Runnable sendControl) {
    if (!isRunning) {
      toWorkers.accept(new Messages.Restored(notes, isRecovery));
    }
    sendControl.run();
    isRunning = true;
    advance();
  }

  void request(long id, CompletableFuture<byte[]> manifest) {
    requests.add(new Request(id, manifest));
    records.put(id, new CheckpointRecord(id, clock.instant(), 0, Stage.CUTTING));
    // The last completed one always stays, as it tells that there is state to lose.
    records.descendingKeySet().stream()
        .skip(RECORDS)
        .filter(old -> old != lastCompleted)
        .toList()
        .forEach(records::remove);
    advance();
  }

  void cutDone(int worker, Messages.CutDone done) {
    if (current != null && current.id == done.id()) {
      notes = notes.updatedBy(done.notes());
      current.cut.add(worker);
      if (isAll(current.cut) && !current.manifest.isDone()) {
        Manifest manifest = new Manifest(launch.id(), checkpointing.layout(), notes);
        manifests.put(current.id, manifest);
        current.manifest.complete(manifest.toBytes());
      }
      advance();
    }
  }

  void saved(int worker, long id) {
    if (current != null && current.id == id) {
      current.saved.add(worker);
      if (isAll(current.saved)) {
        record(id, Stage.TAKEN);
      }
      advance();
    }
  }

  void completed(long id) {
    markCompleted(id);
    manifests.headMap(id).clear();
    if (isRunning) {
      toWorkers.accept(new Messages.Commit(id));
    }
  }

  void commitDone(int worker, long id) {
    committedByWorker.merge(worker, id, Math::max);
    long byAll = Collections.min(committedByWorker.values());
    if (isRunning && isAll(committedByWorker.keySet()) && byAll > released) {
      released = byAll;
      toWorkers.accept(new Messages.Release(byAll));
    }
  }

  void aborted(long id) {
    record(id, Stage.FAILED);
    manifests.remove(id);
    requests.stream().filter(request -> request.id == id).forEach(CutCoordinator::fail);
    requests.removeIf(request -> request.id == id);
    if (current != null && current.id == id) {
      fail(current);
      // No barrier will come, but the markers must still get through before the next ones start.
      IntStream.range(0, launch.deployment().workers()).forEach(current.saved::add);
    }
    advance();
  }

  private void advance() {
    if (current != null && isAll(current.cut) && isAll(current.saved)) {
      current = null;
    }
    if (current == null && isRunning && !requests.isEmpty()) {
      current = requests.remove();
      currentSince = clock.instant();
      toWorkers.accept(new Messages.Cut(current.id));
    }
  }

  void attemptFailed() {
    isRunning = false;
    isRecovery = true;
    Stream.concat(Stream.ofNullable(current), requests.stream()).forEach(CutCoordinator::fail);
    requests.clear();
    current = null;
  }

  /** At the job's start, for a new JobManager, and after a global failure. */
  void reset(long id, byte @Nullable [] stored) throws IOException {
    if (stored != null) {
      manifests.put(id, Manifest.fromBytes(stored));
    }
    isRunning = false;
    reset(id);
  }

  void reset(long id) {
    Manifest manifest = manifests.get(id);
    notes = manifest == null ? Notes.NONE : manifest.notes();
    if (manifest != null && manifest.launch().equals(launch.id())) {
      isRecovery = true;
      markCompleted(id);
    } else {
      Set<String> kept = new HashSet<>();
      launch.deployment().vertices().forEach(vertex -> kept.add(vertex.component()));
      Optional.ofNullable(checkpointing.restore())
          .ifPresent(from -> kept.removeAll(from.dropped()));
      notes = notes.only(kept::contains);
    }
  }

  List<CheckpointRecord> records() {
    return List.copyOf(records.descendingMap().values());
  }

  private void markCompleted(long id) {
    if (id > lastCompleted) {
      lastCompleted = id;
      records.putIfAbsent(id, new CheckpointRecord(id, clock.instant(), 0, Stage.CUTTING));
      record(id, Stage.COMPLETED);
    }
  }

  /** Call now and then. A stuck cut holds up all acks, and nothing else would say why. */
  void reportIfStuck() {
    if (current != null
        && !isAll(current.cut)
        && !current.isReported
        && clock.instant().isAfter(currentSince.plus(STUCK))) {
      current.isReported = true;
      trouble.accept(
          "Checkpoint %d has waited over %d s for a bolt that is stuck or has a long queue, and acks wait with it. 'gale profile' names that bolt."
              .formatted(current.id, STUCK.toSeconds()));
    }
  }

  private void record(long id, Stage stage) {
    records.computeIfPresent(
        id,
        (unused, before) ->
            stage.compareTo(before.stage()) < 0
                ? before
                : new CheckpointRecord(
                    id,
                    before.startedAt(),
                    Duration.between(before.startedAt(), clock.instant()).toMillis(),
                    stage));
  }

  private boolean isAll(Set<Integer> workers) {
    return workers.size() == launch.deployment().workers();
  }

  private static void fail(Request request) {
    request.manifest.completeExceptionally(
        new IllegalStateException(
            "The checkpoint was given up, or the topology restarted, before all its executors had reached the cut"));
  }
}
