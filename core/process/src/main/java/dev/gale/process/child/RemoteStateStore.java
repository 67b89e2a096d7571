package dev.gale.process.child;

import dev.gale.bridge.state.StateStore;
import dev.gale.process.protocol.BodyReader;
import dev.gale.process.protocol.BodyWriter;
import dev.gale.process.protocol.Calls;
import dev.gale.process.protocol.Kind;
import dev.gale.process.protocol.Message;
import java.lang.ref.Cleaner;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The keyed state in the TaskManager. Each call waits for its reply, so a cut finds all written.
 */
record RemoteStateStore(Calls calls, Consumer<Message> sender) implements StateStore {
  /** Nobody closes an iterator, so the TaskManager hears when one is collected. */
  private static final Cleaner CLEANER = Cleaner.create();

  @Override
  public Table open(String component, int task, String name, int keyGroup) {
    BodyWriter which = new BodyWriter().text(component).number(task).text(name).number(keyGroup);
    return new RemoteTable(this, calls.call(Kind.OPEN_TABLE, which).number());
  }

  private record RemoteTable(RemoteStateStore store, long handle) implements Table {
    @Override
    public byte @Nullable [] get(byte[] key) {
      return store.calls.call(Kind.GET, new BodyWriter().number(handle).bytes(key)).bytesOrNull();
    }

    @Override
    public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
      if (!changes.isEmpty()) {
        BodyWriter body = new BodyWriter().number(handle);
        changes.forEach(change -> body.bytes(change.getKey()).bytes(change.getValue()));
        store.calls.call(Kind.WRITE, body);
      }
    }

    @Override
    public Iterator<Map.Entry<byte[], byte[]>> scan() {
      long opened = store.calls.call(Kind.OPEN_SCAN, new BodyWriter().number(handle)).number();
      Scan scan = new Scan(store.calls, opened);
      CLEANER.register(scan, () -> store.sender.accept(new Message(Kind.FORGET, opened)));
      return scan;
    }
  }

  /** Reads a page at a time. */
  private static final class Scan implements Iterator<Map.Entry<byte[], byte[]>> {
    private final Calls calls;
    private final long handle;
    private BodyReader page = new BodyReader(Message.EMPTY);
    private boolean isOver;

    Scan(Calls calls, long handle) {
      this.calls = calls;
      this.handle = handle;
    }

    @Override
    public boolean hasNext() {
      if (!page.hasMore() && !isOver) {
        page = calls.call(Kind.READ_SCAN, new BodyWriter().number(handle));
        isOver = !page.hasMore();
      }
      return !isOver;
    }

    @Override
    public Map.Entry<byte[], byte[]> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return Map.entry(page.bytes(), page.bytes());
    }
  }
}
