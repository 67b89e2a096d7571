package dev.gale.runtime.transport;

import dev.gale.runtime.acking.AckSink;
import dev.gale.runtime.sync.Padded;
import dev.gale.runtime.sync.PublishedLong;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries one bolt executor's reports to one spout executor, with one writer and one reader at a
 * time. It has no bound, since {@code ack} never blocks. Neighbouring reports on the same tree
 * merge into one entry, even if the reader has seen it: it looks at its last entry again and takes
 * the difference. So a tree of millions of tuples takes no room while its spout sleeps.
 */
final class AckPipe extends Padded {

  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int FIRST_ENTRIES = 8;
  private static final int MAX_ENTRIES = 512;

  /** Pairs of report and edges. */
  private static final class Segment {
    final long[] words;
    @Nullable Segment next;

    Segment(int entries) {
      words = new long[2 * entries];
    }
  }

  private Segment segment = new Segment(FIRST_ENTRIES);
  private int position;
  private long lastReport;
  private int entries;
  private int writes;

  /** The counts of writes and of entries. Both wrap. */
  private final PublishedLong published = new PublishedLong();

  private final Reader reader = new Reader(segment);

  /** Returns true when a batch of entries has gathered. */
  boolean write(long report, long edges, boolean mayMerge) {
    boolean isNewEntry = report != lastReport || !mayMerge;
    if (isNewEntry) {
      if (position == segment.words.length) {
        Segment fresh = new Segment(Math.min(MAX_ENTRIES, position));
        segment.next = fresh;
        segment = fresh;
        position = 0;
      }
      segment.words[position] = report;
      segment.words[position + 1] = edges;
      position += 2;
      entries++;
      lastReport = report;
    } else {
      WORD.setOpaque(segment.words, position - 1, segment.words[position - 1] ^ edges);
    }
    published.publish((long) ++writes << 32 | Integer.toUnsignedLong(entries));
    return isNewEntry && entries % MAX_ENTRIES == 0;
  }

  /** Changes with every write. For any thread. */
  long mark() {
    return published.get();
  }

  /** The most reports that reading up to this mark can give. */
  int maxReportsUpTo(long mark) {
    return (int) mark - reader.entries + 1;
  }

  /** Reads what was written before the mark was taken. */
  void readUpTo(long mark, AckSink sink) {
    reader.read((int) mark, sink);
  }

  /** An object of its own, to keep the reader's writes off the writer's cache line. */
  private static final class Reader extends Padded {
    private Segment segment;
    private int position;
    private int entries;
    private long lastEdges;

    Reader(Segment first) {
      segment = first;
    }

    void read(int end, AckSink sink) {
      long[] words = segment.words;
      int at = position;
      long edges = lastEdges;
      if (at > 0) {
        edges = (long) WORD.getOpaque(words, at - 1);
        if (edges != lastEdges) {
          sink.accept(words[at - 2], edges ^ lastEdges);
        }
      }
      for (int entry = entries; entry != end; entry++) {
        if (at == words.length) {
          Segment finished = segment;
          segment = Objects.requireNonNull(finished.next);
          finished.next = null; // Or, once old, it would keep all later segments alive.
          words = segment.words;
          at = 0;
        }
        edges = (long) WORD.getOpaque(words, at + 1);
        sink.accept(words[at], edges);
        at += 2;
      }
      position = at;
      entries = end;
      lastEdges = edges;
    }
  }
}
