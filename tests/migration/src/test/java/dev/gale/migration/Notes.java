package dev.gale.migration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What one of {@code Reader}'s topologies has noted so far. */
record Notes(List<Note> all) {
  record Note(int number, long millis, String engine, int task, String given) {}

  /** A time on one engine, and the pause before it. */
  record Stay(String engine, long pauseMillis, int firstNumber) {}

  static Notes in(Path file) throws IOException {
    String text = Files.exists(file) ? Files.readString(file) : "";
    return new Notes(
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .map(line -> line.split(" ", 5))
            .map(
                it ->
                    new Note(
                        Integer.parseInt(it[0]),
                        Long.parseLong(it[1]),
                        it[2],
                        Integer.parseInt(it[3]),
                        it[4]))
            .toList());
  }

  int firstMissing() {
    BitSet seen = new BitSet();
    all.forEach(note -> seen.set(note.number()));
    return seen.nextClearBit(0);
  }

  long duplicates() {
    return all.size() - all.stream().map(Note::number).distinct().count();
  }

  Note last() {
    return all.get(all.size() - 1);
  }

  /** Two engines that read at once would take many turns. */
  List<Stay> stays() {
    List<Stay> stays = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      Note note = all.get(i);
      Note before = all.get(Math.max(0, i - 1));
      if (i == 0 || !note.engine().equals(before.engine())) {
        stays.add(new Stay(note.engine(), note.millis() - before.millis(), note.number()));
      }
    }
    return stays;
  }
}
