package dev.gale.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Random;

/** Damages bytes, which it holds as the characters of ISO 8859-1. */
record Mutator(Random random) {
  /** Extreme lengths, as plain and as variable-length numbers. */
  private static final List<String> LENGTHS =
      List.of(
          "\0",
          "\377",
          "\0\0\0\0",
          "\177\377\377\377",
          "\377\377\377\377",
          "\200\0\0\0",
          "\377\377\377\377\7",
          "\377\377\377\377\17");

  private static final List<String> WORDS =
      List.of(
          "null true 0 -1 1.5 1e999 2147483647 2147483648 99999999999999999999 \"\" [] {} [null] [ ] { } \" ' , : = ^ @ % / \\ \\u \\U .. - -- -D -c * & ! ? # $ \n \r \t \303\251 \357\273\277"
              .split(" ", -1));

  byte[] mutate(byte[] input, byte[] donor) {
    StringBuilder bytes = new StringBuilder(new String(input, ISO_8859_1));
    do {
      change(bytes, new String(donor, ISO_8859_1));
    } while (random.nextInt(3) == 0);
    return bytes.toString().getBytes(ISO_8859_1);
  }

  private void change(StringBuilder bytes, String donor) {
    int start = random.nextInt(bytes.length() + 1);
    int end = Math.min(bytes.length(), start + 1 + random.nextInt(8));
    switch (random.nextInt(10)) {
      case 0, 1 -> {
        if (start < end) {
          bytes.setCharAt(start, (char) (bytes.charAt(start) ^ (1 << random.nextInt(8))));
        }
      }
      case 2 -> overwrite(bytes, start, pick(LENGTHS));
      case 3 -> overwrite(bytes, start, pick(WORDS));
      case 4 -> bytes.insert(start, pick(WORDS));
      case 5 -> bytes.delete(start, end);
      case 6 -> bytes.insert(start, bytes.substring(start, end).repeat(1 << random.nextInt(13)));
      case 7 ->
          bytes.replace(
              start,
              bytes.length(),
              random.nextBoolean() ? "" : donor.substring(random.nextInt(donor.length() + 1)));
      default -> replaceWord(bytes, start);
    }
  }

  /** Keeps the syntax around it, so that the input gets past the lexer. */
  private void replaceWord(StringBuilder bytes, int within) {
    int start = within;
    int end = within;
    while (start > 0 && isInWord(bytes.charAt(start - 1))) {
      start--;
    }
    while (end < bytes.length() && isInWord(bytes.charAt(end))) {
      end++;
    }
    bytes.replace(start, end, pick(WORDS));
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '"';
  }

  private static void overwrite(StringBuilder bytes, int start, String by) {
    bytes.replace(start, start + by.length(), by);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
