package dev.gale.faults.check;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Follows a journal while it grows. */
public final class JournalReader {
  private final Path journal;
  private long position;

  public JournalReader(Path journal) {
    this.journal = journal;
  }

  /** Leaves out an entry whose writer was killed before its end, and so never acted on it. */
  public List<Entry> readNew() throws IOException {
    String text;
    try (InputStream file = Files.newInputStream(journal)) {
      file.skipNBytes(position);
      text = new String(file.readAllBytes(), US_ASCII);
    }
    int wholeLines = text.lastIndexOf('\n') + 1;
    position += wholeLines;
    List<Entry> entries = new ArrayList<>();
    for (String line : text.substring(0, wholeLines).split("\n", -1)) {
      if (line.endsWith(";")) {
        entries.add(Entry.parse(line.substring(0, line.length() - 1)));
      }
    }
    return entries;
  }
}
