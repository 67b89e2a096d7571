package dev.gale.nimbus.logs;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.logs.LogFile;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The wanted entries of one worker, in its order. A file that fails is told of and passed over. */
final class Matches implements AutoCloseable {
  private final String worker;
  private final EntryFilter filter;
  private final Consumer<String> warnings;
  private final Iterator<LogFile> files;
  private long from;
  private @Nullable EntryReader reader;

  Matches(WorkerFiles source, EntryFilter filter, Consumer<String> warnings) {
    this.filter = filter;
    this.warnings = warnings;
    worker = source.worker();
    files = source.files().iterator();
    from = source.from();
  }

  /** Null at the end. */
  @Nullable LogEntry next() {
    while (reader != null || files.hasNext()) {
      try {
        LogEntry match = nextInFile();
        if (match != null) {
          return match;
        }
      } catch (IOException | ClusterException e) {
        warnings.accept("A part of the log of worker %s is missing: %s".formatted(worker, why(e)));
      }
      close();
    }
    return null;
  }

  private static String why(Exception e) {
    return e instanceof ClusterException ? String.valueOf(e.getMessage()) : e.toString();
  }

  private @Nullable LogEntry nextInFile() throws IOException {
    if (reader == null) {
      LogFile file = files.next();
      long start = from;
      from = 0;
      if (file.bytes() <= start || !filter.mayMatchIn(file)) {
        return null;
      }
      reader = new EntryReader(worker, file, start);
    }
    LogEntry entry = reader.next();
    while (entry != null && !filter.matches(entry)) {
      entry = reader.next();
    }
    return entry;
  }

  @Override
  public void close() {
    try (EntryReader open = reader) {
      reader = null;
    } catch (IOException e) {
      // Nothing was written to it.
    }
  }
}
