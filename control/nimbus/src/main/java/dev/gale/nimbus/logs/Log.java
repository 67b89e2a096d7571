package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.secrets.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What the workers of one topology had logged when their files were listed, merged by time and
 * without its secrets.
 */
public final class Log {
  /** A longer tail is found by counting first, which reads the files twice. */
  private static final long MAX_TAIL_CHARS = 8 << 20;

  private final List<WorkerFiles> workers;
  private final Secrets secrets;
  private final Consumer<String> warnings;

  private record Next(LogEntry entry, int worker) {}

  /** {@code warnings} is told of each file that cannot be read. */
  public static Log of(List<LogFile> files, Secrets secrets, Consumer<String> warnings) {
    return new Log(WorkerFiles.among(files), secrets, warnings);
  }

  private Log(List<WorkerFiles> workers, Secrets secrets, Consumer<String> warnings) {
    this.workers = workers;
    this.secrets = secrets;
    this.warnings = warnings;
  }

  List<WorkerFiles> workers() {
    return workers;
  }

  Log only(List<WorkerFiles> parts) {
    return new Log(parts, secrets, warnings);
  }

  /** Also one worker that has had another port or host. */
  public boolean hasSeveralWorkers() {
    return workers.stream().map(WorkerFiles::worker).distinct().count() > 1;
  }

  /** Gives entries for as long as {@code reader} returns true. */
  public void read(LogQuery query, Predicate<LogEntry> reader) {
    merge(query, entry -> reader.test(entry.without(secrets)));
  }

  /** As {@link #read}, for the last {@code count}, however many that is. */
  public void readLast(LogQuery query, int count, Predicate<LogEntry> reader) {
    Page last = last(query, new Page.Limit(count, MAX_TAIL_CHARS));
    if (last.entries().size() == count || !last.hasMore()) {
      var unused = last.entries().stream().allMatch(reader);
      return;
    }
    AtomicLong left = new AtomicLong();
    merge(query, entry -> left.incrementAndGet() > 0);
    merge(query, entry -> left.getAndDecrement() > count || reader.test(entry.without(secrets)));
  }

  public Page first(LogQuery query, Page.Limit limit) {
    List<LogEntry> entries = new ArrayList<>();
    AtomicLong chars = new AtomicLong();
    read(
        query,
        entry -> {
          entries.add(entry);
          return !limit.isPassedBy(entries.size(), chars.addAndGet(Page.Limit.charsOf(entry)));
        });
    boolean hasMore = limit.isPassedBy(entries.size(), chars.get());
    return new Page(entries.subList(0, entries.size() - (hasMore ? 1 : 0)), hasMore);
  }

  public Page last(LogQuery query, Page.Limit limit) {
    return last(query, limit, entry -> true);
  }

  private Page last(LogQuery query, Page.Limit limit, Predicate<LogEntry> also) {
    Page page = Tail.of(workers, new EntryFilter(query, secrets, also), limit, warnings);
    return new Page(
        page.entries().stream().map(entry -> entry.without(secrets)).toList(), page.hasMore());
  }

  /**
   * The entry with which Gale logged an error of that time. That of a crash which keeps recurring
   * may be earlier, since it is logged ever more rarely.
   *
   * @param worker as {@code host:port}
   */
  public Optional<LogEntry> entryOfError(long millis, String component, String worker) {
    String named = component.startsWith("__") ? "" : component;
    Predicate<LogEntry> isIt =
        entry ->
            entry.source().contains("] dev.gale.")
                && portOf(entry.worker()).equals(portOf(worker))
                && entry.message().lines().findFirst().orElse("").contains(named);
    LogQuery before = new LogQuery(0, millis, LogQuery.Level.WARN, "");
    return last(before, new Page.Limit(1, 0), isIt).entries().stream().findFirst();
  }

  /** Flink and Storm may have different names for a host. */
  private static String portOf(String worker) {
    return worker.substring(worker.lastIndexOf(':') + 1);
  }

  /** Each worker keeps its own order, even where its clock was set back. */
  private void merge(LogQuery query, Predicate<LogEntry> reader) {
    EntryFilter filter = new EntryFilter(query, secrets, entry -> true);
    List<Matches> all = workers.stream().map(each -> new Matches(each, filter, warnings)).toList();
    Queue<Next> queue =
        new PriorityQueue<>(
            Comparator.<Next>comparingLong(next -> next.entry().millis())
                .thenComparingInt(Next::worker));
    try {
      for (int i = 0; i < all.size(); i++) {
        advance(all, i, queue);
      }
      for (Next next = queue.poll();
          next != null && reader.test(next.entry());
          next = queue.poll()) {
        advance(all, next.worker(), queue);
      }
    } finally {
      all.forEach(Matches::close);
    }
  }

  private static void advance(List<Matches> all, int worker, Queue<Next> queue) {
    LogEntry entry = all.get(worker).next();
    if (entry != null) {
      queue.add(new Next(entry, worker));
    }
  }
}
