package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogQuery.Level;
import java.io.Closeable;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Groups the lines of one file into entries. One that is too long to hold comes in pieces. */
final class EntryReader implements Closeable {
  /** Earlier releases wrote no offset, and nor does Flink. */
  private static final Pattern HEAD =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d):(\\d\\d),(\\d{3})(Z|[+-]\\d\\d:\\d\\d)?"
              + " (TRACE|DEBUG|INFO|WARN|ERROR|FATAL) ++");

  private final String worker;
  private final boolean isOutput;
  private final LineReader lines;
  private final Matcher head = HEAD.matcher("");

  private @Nullable LogEntry ahead;
  private boolean hasStarted;

  /** Lines with no time of their own take that of the line before, or else of the file. */
  private long millis;

  private Level level = Level.INFO;
  private String minute = "";
  private long minuteMillis;

  EntryReader(String worker, LogFile file, long from) throws IOException {
    this.worker = worker;
    isOutput = file.name().isOutput();
    millis = file.modifiedMillis();
    lines = new LineReader(file, from);
  }

  /** Null at the end. */
  @Nullable LogEntry next() throws IOException {
    LogEntry first = hasStarted ? ahead : nextLine();
    hasStarted = true;
    if (first == null) {
      return null;
    }
    StringBuilder rest = new StringBuilder(0);
    for (ahead = nextLine(); ahead != null && continues(first, ahead); ahead = nextLine()) {
      if (first.message().length() + rest.length() > LineReader.MAX_LINE_BYTES / 2) {
        break;
      }
      rest.append('\n').append(ahead.message());
    }
    return rest.isEmpty()
        ? first
        : new LogEntry(
            worker,
            first.millis(),
            first.level(),
            first.head(),
            first.source(),
            first.message() + rest);
  }

  private boolean continues(LogEntry entry, LogEntry line) {
    String text = line.message();
    boolean isOfTrace = text.startsWith("\t") || text.startsWith("Caused by: ");
    if (line.head().isEmpty()) {
      return !isOutput || isOfTrace || text.startsWith("#") || text.startsWith(" ");
    }
    // What printStackTrace prints is logged line by line.
    return isOfTrace && line.source().equals(entry.source());
  }

  private @Nullable LogEntry nextLine() throws IOException {
    String line = lines.next();
    if (line == null) {
      return null;
    }
    if (!head.reset(line).lookingAt() || !readTime()) {
      return new LogEntry(worker, millis, level, "", "", line);
    }
    level = Level.valueOf(head.group(5));
    int message = endOfSource(line, head.end());
    return new LogEntry(
        worker,
        millis,
        level,
        head.group(),
        line.substring(head.end(), message),
        line.substring(message));
  }

  /** As in "[thread] logger: ", where a thread's name may hold anything. */
  private static int endOfSource(String line, int start) {
    for (int at = line.indexOf("] ", start); at >= 0; at = line.indexOf("] ", at + 1)) {
      int space = line.indexOf(' ', at + 2);
      if (space > 0 && line.charAt(space - 1) == ':') {
        return space + 1;
      }
    }
    return start;
  }

  private boolean readTime() {
    String offset = head.group(4);
    String itsMinute = head.group(1) + offset;
    if (!itsMinute.equals(minute)) {
      try {
        minuteMillis =
            LocalDateTime.parse(head.group(1).replace(' ', 'T'))
                .atZone(offset == null ? ZoneId.systemDefault() : ZoneId.of(offset))
                .toInstant()
                .toEpochMilli();
      } catch (DateTimeException onlyLooksLikeATime) {
        return false;
      }
      minute = itsMinute;
    }
    millis =
        minuteMillis + 1000L * Integer.parseInt(head.group(2)) + Integer.parseInt(head.group(3));
    return true;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
