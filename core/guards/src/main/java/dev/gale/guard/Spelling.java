package dev.gale.guard;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Finds the name that a user meant to type. */
public final class Spelling {
  private static final int SHORT_NAME = 7;

  private Spelling() {}

  /** Allows one typo in a short name and two in a longer one, as two make another short word. */
  public static Optional<String> meant(String typed, Stream<String> known) {
    return meant(typed, known, name -> name.length() <= SHORT_NAME ? 1 : 2);
  }

  /** The nearest of the {@code known} names that is within its allowed number of typos. */
  public static Optional<String> meant(
      String typed, Stream<String> known, ToIntFunction<String> allowedTypos) {
    return known
        .filter(name -> Math.abs(name.length() - typed.length()) <= allowedTypos.applyAsInt(name))
        .filter(name -> typos(typed, name) <= allowedTypos.applyAsInt(name))
        .min(
            Comparator.comparingInt((String name) -> typos(typed, name))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** To end a message with: a question after a space, or nothing. */
  public static String didYouMean(String typed, Stream<String> known) {
    return meant(typed, known).map(name -> " Did you mean " + name + "?").orElse("");
  }

  /**
   * Case does not count. Two swapped letters count as one typo, where the Levenshtein distance in
   * Storm's and Flink's libraries has two.
   */
  public static int typos(String typed, String known) {
    String a = typed.toLowerCase(Locale.ROOT);
    String b = known.toLowerCase(Locale.ROOT);
    int[][] between = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          between[i][j] = i + j;
          continue;
        }
        int replaced = between[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        between[i][j] = Math.min(replaced, Math.min(between[i - 1][j], between[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          between[i][j] = Math.min(between[i][j], between[i - 2][j - 2] + 1);
        }
      }
    }
    return between[a.length()][b.length()];
  }
}
