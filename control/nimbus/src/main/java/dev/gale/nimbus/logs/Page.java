package dev.gale.nimbus.logs;

import java.util.List;

/**
 * Entries that follow one another.
 *
 * @param hasMore whether more match beyond the end at which it was cut
 */
public record Page(List<LogEntry> entries, boolean hasMore) {

  /** The most that a page may hold. It always has room for one entry. */
  public record Limit(int entries, long chars) {
    /** What an entry takes besides its text. */
    private static final long OVERHEAD = 200;

    static long charsOf(LogEntry entry) {
      return OVERHEAD + entry.source().length() + entry.message().length();
    }

    boolean isPassedBy(int count, long size) {
      return count > entries || (count > 1 && size > chars);
    }
  }
}
