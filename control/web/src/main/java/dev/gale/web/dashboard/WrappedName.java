package dev.gale.web.dashboard;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A name on as many lines as it needs. None of it is cut, since names may differ anywhere.
 *
 * @param columns of the widest line, in a font of fixed width
 */
record WrappedName(List<String> lines, int columns) {
  private static final int MAX_COLUMNS = 26;

  /** From here on are the East Asian scripts and the emoji, which take two columns. */
  private static final int FIRST_WIDE = 0x1100;

  private static final Pattern CHARACTER = Pattern.compile("\\X");
  private static final Pattern AFTER_SEPARATOR = Pattern.compile("(?<=[-_.:/ ])");

  static WrappedName of(String name) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder();
    for (String word : AFTER_SEPARATOR.split(name, -1)) {
      for (String piece : columnsOf(word) > MAX_COLUMNS ? charactersOf(word) : List.of(word)) {
        if (columnsOf(line + piece) > MAX_COLUMNS) {
          lines.add(line.toString());
          line.setLength(0);
        }
        line.append(piece);
      }
    }
    lines.add(line.toString());
    return new WrappedName(lines, lines.stream().mapToInt(WrappedName::columnsOf).max().orElse(0));
  }

  private static int columnsOf(String text) {
    return charactersOf(text).stream().mapToInt(c -> c.codePointAt(0) < FIRST_WIDE ? 1 : 2).sum();
  }

  private static List<String> charactersOf(String text) {
    return CHARACTER.matcher(text).results().map(MatchResult::group).toList();
  }
}
