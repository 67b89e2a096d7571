package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.secrets.Secrets;
import java.util.Locale;
import java.util.function.Predicate;

/** Applies a query to entries that still have their secrets. */
final class EntryFilter {
  /** A file system's clock may be coarse, or another machine's. */
  private static final long FILE_TIME_SLACK_MILLIS = 60_000;

  private final LogQuery query;
  private final String search;
  private final Secrets secrets;
  private final Predicate<LogEntry> also;

  EntryFilter(LogQuery query, Secrets secrets, Predicate<LogEntry> also) {
    this.query = query;
    this.secrets = secrets;
    this.also = also;
    search = query.search().toLowerCase(Locale.ROOT);
  }

  boolean mayMatchIn(LogFile file) {
    return file.modifiedMillis() + FILE_TIME_SLACK_MILLIS >= query.sinceMillis();
  }

  boolean matches(LogEntry entry) {
    return entry.millis() >= query.sinceMillis()
        && entry.millis() <= query.untilMillis()
        && entry.level().compareTo(query.level()) >= 0
        && also.test(entry)
        // A search that found a secret would let it be guessed letter by letter.
        && (search.isEmpty() || (holdsSearch(entry) && holdsSearch(entry.without(secrets))));
  }

  private boolean holdsSearch(LogEntry entry) {
    return entry.text().toLowerCase(Locale.ROOT).contains(search);
  }
}
