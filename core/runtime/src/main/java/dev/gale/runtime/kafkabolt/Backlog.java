package dev.gale.runtime.kafkabolt;

import com.esotericsoftware.kryo.io.Output;
import dev.gale.bridge.state.StateStore;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * The records of one task that Kafka may not have yet, as numbered chunks in the store. A
 * checkpoint's note says which of them it holds, so later ones may reach the store at any time. Not
 * thread-safe.
 */
final class Backlog {
  /** With one more record, the most that stays on the heap. */
  private static final int CHUNK_BYTES = 256 * 1024;

  private final StateStore.Table table;
  private final Output filling = new Output(4096, -1);
  private long firstStored;
  private long firstUnwritten;
  private long end;

  /** Whose marker tells which chunks are written. Empty at first. */
  private String writer = "";

  /** Where that marker was last put. Empty if it never was. */
  private String markedTopic = "";

  Backlog(StateStore.Table table, @Nullable String note) {
    this.table = table;
    if (note != null) {
      String[] parts = note.split(" ", 4);
      firstStored = Long.parseLong(parts[0]);
      firstUnwritten = firstStored;
      end = Long.parseLong(parts[1]);
      markedTopic = parts[2];
      writer = parts[3];
    }
  }

  void add(ProducerRecord<byte[], byte[]> record) {
    Chunk.append(record, filling);
    if (filling.position() >= CHUNK_BYTES) {
      seal();
    }
  }

  private void seal() {
    if (filling.position() > 0) {
      table.write(List.of(new AbstractMap.SimpleEntry<>(keyOf(end), filling.toBytes())));
      end++;
      filling.reset();
    }
  }

  /** At a cut: stores all that was added, deletes what is written, and returns the note. */
  String save() {
    seal();
    List<Map.Entry<byte[], byte @Nullable []>> deletions = new ArrayList<>();
    for (; firstStored < firstUnwritten; firstStored++) {
      deletions.add(new AbstractMap.SimpleEntry<>(keyOf(firstStored), null));
    }
    if (!deletions.isEmpty()) {
      table.write(deletions);
    }
    return firstUnwritten + " " + end + " " + markedTopic + " " + writer;
  }

  Chunk read(long number) {
    byte[] stored = table.get(keyOf(number));
    if (stored == null) {
      throw new IllegalStateException("The saved state lacks chunk " + number + " of its records");
    }
    return Chunk.of(stored);
  }

  /** Kafka has this chunk and all before it. */
  void written(long number, Chunk chunk) {
    firstUnwritten = number + 1;
    markedTopic = chunk.topic();
  }

  /** A restore under another topology's name changes the writer. */
  void passTo(String next) {
    if (!writer.equals(next)) {
      writer = next;
      markedTopic = "";
    }
  }

  long firstUnwritten() {
    return firstUnwritten;
  }

  long end() {
    return end;
  }

  String writer() {
    return writer;
  }

  String markedTopic() {
    return markedTopic;
  }

  private static byte[] keyOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }
}
