package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** The last entries that match. It reads from the end, and no further back than it must. */
final class Tail {
  private static final long FIRST_WINDOW_BYTES = 256 << 10;

  private final Page.Limit limit;
  private final Deque<LogEntry> entries = new ArrayDeque<>();
  private long chars;
  private boolean hasMore;

  private Tail(Page.Limit limit) {
    this.limit = limit;
  }

  static Page of(
      List<WorkerFiles> workers, EntryFilter filter, Page.Limit limit, Consumer<String> warnings) {
    Tail all = new Tail(limit);
    for (WorkerFiles worker : workers) {
      Tail own = new Tail(limit);
      for (int i = worker.files().size() - 1; i >= 0 && !own.hasMore; i--) {
        Tail earlier = ofFile(worker, worker.files().get(i), filter, limit, warnings);
        own.entries.forEach(earlier::add);
        own = earlier;
      }
      all = all.mergedWith(own);
    }
    return new Page(List.copyOf(all.entries), all.hasMore);
  }

  /** A window starts within an entry. That one has been pushed out once there are more. */
  private static Tail ofFile(
      WorkerFiles worker,
      LogFile file,
      EntryFilter filter,
      Page.Limit limit,
      Consumer<String> warnings) {
    for (long window = file.isLocal() ? FIRST_WINDOW_BYTES : file.bytes(); ; window *= 16) {
      long from = Math.max(0, file.bytes() - window);
      Tail tail = new Tail(limit);
      try (Matches matches = new Matches(worker.part(List.of(file), from), filter, warnings)) {
        for (LogEntry entry = matches.next(); entry != null; entry = matches.next()) {
          tail.add(entry);
        }
      }
      if (from == 0 || tail.hasMore) {
        return tail;
      }
    }
  }

  private void add(LogEntry entry) {
    entries.add(entry);
    chars += Page.Limit.charsOf(entry);
    while (limit.isPassedBy(entries.size(), chars)) {
      chars -= Page.Limit.charsOf(entries.remove());
      hasMore = true;
    }
  }

  /** Empties both. Where one was cut, the other's earlier entries would hide a gap, and go too. */
  private Tail mergedWith(Tail other) {
    long start = Math.max(completeSince(), other.completeSince());
    Tail both = new Tail(limit);
    both.hasMore = hasMore || other.hasMore;
    while (!entries.isEmpty() || !other.entries.isEmpty()) {
      boolean isOwn =
          other.entries.isEmpty()
              || (!entries.isEmpty()
                  && entries.element().millis() <= other.entries.element().millis());
      LogEntry entry = (isOwn ? entries : other.entries).remove();
      if (entry.millis() >= start || !both.entries.isEmpty()) {
        both.add(entry);
      }
    }
    return both;
  }

  private long completeSince() {
    return hasMore && !entries.isEmpty() ? entries.element().millis() : Long.MIN_VALUE;
  }
}
