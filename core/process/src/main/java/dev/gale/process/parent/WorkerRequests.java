package dev.gale.process.parent;

import dev.gale.bridge.Storage;
import dev.gale.bridge.state.StateStore;
import dev.gale.bridge.worker.WorkerHost;
import dev.gale.process.protocol.BodyReader;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Calls;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Answers a worker's calls for its state and for the cluster's storage. Thread-safe. */
final class WorkerRequests implements AutoCloseable {
  private static final int PAGE_BYTES = 256 * 1024;

  private record Scan(Iterator<Map.Entry<byte[], byte[]>> entries) {}

  private final WorkerHost host;
  private final Calls calls;
  private final AtomicLong lastHandle = new AtomicLong();
  private final Map<Long, Object> byHandle = new ConcurrentHashMap<>();

  /** For the calls that may wait for a disk, while frames must go on. */
  private final ExecutorService slowCalls;

  WorkerRequests(WorkerHost host, Calls calls, String threadName) {
    this.host = host;
    this.calls = calls;
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    slowCalls =
        Executors.newCachedThreadPool(
            body -> {
              Thread thread = new Thread(body, threadName);
              thread.setContextClassLoader(loader);
              thread.setDaemon(true);
              return thread;
            });
  }

  void take(Message call) {
    Runnable answer = () -> calls.answer(call, () -> answer(call.kind(), call.read()));
    switch (call.kind()) {
      case FORGET -> forget(call.number());
      case GET -> answer.run(); // A bolt waits for each, and another thread would double the wait.
      default -> slowCalls.execute(answer);
    }
  }

  private BodyWriter answer(Kind kind, BodyReader call) throws IOException {
    BodyWriter reply = new BodyWriter();
    switch (kind) {
      case OPEN_TABLE ->
          reply.number(
              keep(
                  host.stateStore()
                      .open(call.text(), (int) call.number(), call.text(), (int) call.number())));
      case GET -> reply.bytes(find(call, StateStore.Table.class).get(call.bytes()));
      case WRITE -> find(call, StateStore.Table.class).write(changesIn(call));
      case OPEN_SCAN -> reply.number(keep(new Scan(find(call, StateStore.Table.class).scan())));
      case READ_SCAN -> writePage(find(call, Scan.class).entries(), reply);
      case OPEN_FILE -> {
        try {
          reply.number(keep(storage().read(call.text())));
        } catch (FileNotFoundException missing) {
          // An empty reply says so.
        }
      }
      case READ_FILE ->
          reply.bytes(
              find(call, InputStream.class).readNBytes((int) Math.min(PAGE_BYTES, call.number())));
      case LIST_FILES -> storage().list(call.text()).forEach(reply::text);
      default -> throw new IllegalArgumentException("A TaskManager takes no " + kind);
    }
    return reply;
  }

  private static List<Map.Entry<byte[], byte @Nullable []>> changesIn(BodyReader call) {
    List<Map.Entry<byte[], byte @Nullable []>> changes = new ArrayList<>();
    while (call.hasMore()) {
      changes.add(new AbstractMap.SimpleEntry<>(call.bytes(), call.bytesOrNull()));
    }
    return changes;
  }

  private static void writePage(Iterator<Map.Entry<byte[], byte[]>> entries, BodyWriter page) {
    while (page.size() < PAGE_BYTES && entries.hasNext()) {
      Map.Entry<byte[], byte[]> entry = entries.next();
      page.bytes(entry.getKey()).bytes(entry.getValue());
    }
  }

  private Storage storage() {
    return host.storage().orElseThrow();
  }

  private long keep(Object opened) {
    long handle = lastHandle.incrementAndGet();
    byHandle.put(handle, opened);
    return handle;
  }

  private <T> T find(BodyReader call, Class<T> type) {
    Object opened = byHandle.get(call.number());
    if (opened == null) {
      throw new IllegalStateException("The topology has gone back to a checkpoint");
    }
    return type.cast(opened);
  }

  private void forget(long handle) {
    if (byHandle.remove(handle) instanceof InputStream file) {
      try {
        file.close();
      } catch (IOException e) {
        LoggerFactory.getLogger(WorkerRequests.class).warn("Cannot close a file of the storage", e);
      }
    }
  }

  /** The store that they belong to closes with Flink's tasks. */
  void forgetTables() {
    byHandle.values().removeIf(opened -> !(opened instanceof InputStream));
  }

  @Override
  public void close() {
    slowCalls.shutdownNow();
    byHandle.keySet().forEach(this::forget);
  }
}
