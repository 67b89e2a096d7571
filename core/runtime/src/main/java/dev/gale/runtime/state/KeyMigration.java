package dev.gale.runtime.state;

import dev.gale.bridge.state.StateStore;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a restored table's entries to the bytes that their keys have today, by which the store is
 * asked. Those change with a key's class, its serializer, or the order of a set in it.
 */
final class KeyMigration {
  private static final Logger LOG = LoggerFactory.getLogger(KeyMigration.class);

  /** Would show a change to a class that a serializer only calls. */
  private static final int SAMPLE = 1000;

  private final StateStore.Table table;
  private final StateCodec codec;
  private final WriteBatch batch;

  KeyMigration(StateStore.Table table, StateCodec codec) {
    this.table = table;
    this.codec = codec;
    batch = new WriteBatch(table);
  }

  /**
   * Reads every key unless their classes are known to be the same.
   *
   * @param beforeWriting waits until no snapshot would hold half of the work
   */
  void run(boolean areClassesTheSame, Runnable beforeWriting) {
    if (hasOutdatedKey(areClassesTheSame ? SAMPLE : Long.MAX_VALUE)) {
      beforeWriting.run();
      if (!codec.hasClassesNote) {
        dropSuperseded();
      }
      moveOutdated();
    }
  }

  private boolean hasOutdatedKey(long amongFirst) {
    Iterator<Map.Entry<byte[], byte[]>> stored = table.scan();
    for (long read = 0; read < amongFirst && stored.hasNext(); read++) {
      byte[] key = stored.next().getKey();
      if (!Arrays.equals(key, formToday(key))) {
        return true;
      }
    }
    return false;
  }

  private byte[] formToday(byte[] key) {
    return codec.writeKey(codec.readKey(key));
  }

  /** An earlier release moved only some keys, and the bolt may have put the others anew. */
  private void dropSuperseded() {
    long dropped = 0;
    for (Iterator<Map.Entry<byte[], byte[]>> stored = table.scan(); stored.hasNext(); ) {
      byte[] key = stored.next().getKey();
      byte[] today = formToday(key);
      if (!Arrays.equals(key, today) && table.get(today) != null) {
        batch.add(key, null);
        batch.flushIfFull();
        dropped++;
      }
    }
    batch.flush();
    if (dropped > 0) {
      LOG.warn(
          "{} keys of '{}' were stored in an old form and in today's. The latter's values stand.",
          dropped,
          codec.component());
    }
  }

  private void moveOutdated() {
    Set<ByteBuffer> inBatch = new HashSet<>();
    long moved = 0;
    for (Iterator<Map.Entry<byte[], byte[]>> stored = table.scan(); stored.hasNext(); ) {
      Map.Entry<byte[], byte[]> entry = stored.next();
      byte[] today = formToday(entry.getKey());
      if (Arrays.equals(entry.getKey(), today)) {
        continue;
      }
      if (!inBatch.add(ByteBuffer.wrap(today)) || table.get(today) != null) {
        throw codec.unreadable(
            "two of its keys have become one, as %s has changed"
                .formatted(codec.readKey(today).getClass().getName()),
            null);
      }
      batch.add(today, entry.getValue());
      batch.add(entry.getKey(), null);
      if (batch.flushIfFull()) {
        inBatch.clear();
      }
      moved++;
    }
    batch.flush();
    LOG.info("Moved {} keys of '{}' to their new stored form", moved, codec.component());
  }
}
