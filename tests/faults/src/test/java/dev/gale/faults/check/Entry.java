package dev.gale.faults.check;

import java.util.List;

/**
 * One line of a journal.
 *
 * @param life the instance of a task that wrote it
 */
public record Entry(long millis, long pid, String life, String kind, List<String> fields) {
  static Entry parse(String line) {
    List<String> words = List.of(line.split(" ", -1));
    return new Entry(
        Long.parseLong(words.get(0)),
        Long.parseLong(words.get(1)),
        words.get(2),
        words.get(3),
        words.subList(4, words.size()));
  }

  public String text(int field) {
    return fields.get(field);
  }

  public int number(int field) {
    return Integer.parseInt(fields.get(field));
  }
}
