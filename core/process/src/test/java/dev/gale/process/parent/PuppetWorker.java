package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.CheckpointParticipant;
import dev.gale.bridge.worker.Worker;
import dev.gale.bridge.worker.WorkerHost;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs in the worker's JVM. It takes each control state as an order, and reports as text. */
public final class PuppetWorker implements Worker, CheckpointParticipant {
  /** Found as a service. */
  public static final class Maker implements Worker.Factory {
    @Override
    public Worker create(Deployment deployment, int index, WorkerHost host) {
      return new PuppetWorker(host);
    }
  }

  private final WorkerHost host;
  private final AtomicLong frames = new AtomicLong();
  private Notes notes = Notes.NONE;

  private PuppetWorker(WorkerHost host) {
    this.host = host;
    host.addMetric(new WorkerHost.Metric("bolt", 3, "frames", frames::get, () -> say("read")));
    host.addMetric(new WorkerHost.Metric("bolt", 3, "half", () -> frames.get() / 2.0, () -> {}));
  }

  private void say(Object what) {
    host.report(String.valueOf(what).getBytes(UTF_8));
  }

  @Override
  public void control(byte[] control) {
    try {
      obey(new String(control, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void obey(String order) throws IOException {
    switch (order) {
      case "pid" -> say(ProcessHandle.current().pid());
      case "spawn" -> say(new ProcessBuilder("sleep", "600").start().pid());
      case "state" -> useState();
      case "storage" -> useStorage();
      case "flood" -> flood();
      case "exit" -> new Thread(() -> System.exit(7), "quitter").start();
      case "halt" -> Runtime.getRuntime().halt(7);
      case "fill heap" -> say(new long[100_000_000].length);
      default -> throw new IllegalArgumentException("No order " + order);
    }
  }

  /** With enough for several pages. */
  private void useState() {
    StateStore.Table table = host.stateStore().open("bolt", 1, "counts", 2);
    List<Map.Entry<byte[], byte @Nullable []>> changes = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      changes.add(Map.entry(new byte[] {(byte) i}, new byte[10_000 + i]));
    }
    changes.add(new AbstractMap.SimpleEntry<>(new byte[] {5}, null));
    table.write(changes);
    List<Integer> sizes = new ArrayList<>();
    table.scan().forEachRemaining(entry -> sizes.add(entry.getValue().length));
    byte[] kept = table.get(new byte[] {6});
    say(
        "%d entries, one of %d bytes, deleted: %s"
            .formatted(
                sizes.size(), kept == null ? -1 : kept.length, table.get(new byte[] {5}) == null));
  }

  private void useStorage() throws IOException {
    Storage storage = host.storage().orElseThrow();
    try (InputStream file = storage.read("blobs/a")) {
      say(storage.list("blobs") + " " + file.readAllBytes().length);
    }
    try {
      storage.read("missing").close();
    } catch (FileNotFoundException e) {
      say("no " + e.getMessage());
    }
  }

  private void flood() {
    String line = "x".repeat(1 << 20);
    for (int i = 0; i < 260; i++) {
      LoggerFactory.getLogger("com.acme").info(line);
    }
    System.out.println("Printed with password=hunter2");
    say("flooded");
  }

  @Override
  public void receive(byte[] frame) {
    frames.incrementAndGet();
    host.edge("spout", "bolt").send(1, frame);
    host.feedback().send(0, frame);
  }

  @Override
  public void requestReport() {
    say("report");
  }

  @Override
  public Traffic traffic(String component) {
    return new Traffic(frames.get(), component.length(), component.equals("bolt"));
  }

  @Override
  public CheckpointParticipant cuts() {
    return this;
  }

  @Override
  public void restore(Notes restored, boolean isRecovery) {
    notes = restored;
    say("recovery " + isRecovery);
  }

  @Override
  public void cut(long id) {
    host.cutDone(id, notes);
  }

  @Override
  public void saved(long id) {
    say("saved " + id);
  }

  @Override
  public void commit(long id) {
    host.commitDone(id);
  }

  @Override
  public void release(long id) {
    say("released " + id);
  }

  @Override
  public boolean suspend() {
    return true;
  }

  @Override
  public boolean rejoin() {
    return false;
  }

  @Override
  public void close() {
    say("closed");
  }
}
