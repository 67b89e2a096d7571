package dev.gale.guard;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Passwords and keys that are known, to be hidden wherever they turn up. Immutable. */
public final class SecretValues {
  public static final SecretValues NONE = new SecretValues(List.of());

  /** What Log4j prints in front of the trace of an error that held a secret. */
  public static final String BEFORE_MASKED_TRACE = Masked.class.getName() + ": ";

  /** A shorter value would turn up in text that has nothing to do with it. */
  private static final int MIN_LENGTH = 4;

  private static final int MAX_WORD_LENGTH = 11;

  /** The longest first, since one may be part of another. */
  private final List<String> values;

  private SecretValues(List<String> values) {
    this.values = values;
  }

  /** Line by line, which is how a log is read. */
  public SecretValues and(Collection<String> more) {
    List<String> all = new ArrayList<>(values);
    for (String secret : more) {
      secret.lines().map(String::strip).filter(s -> s.length() >= MIN_LENGTH).forEach(all::add);
    }
    all.sort(Comparator.comparingInt(String::length).reversed());
    return new SecretValues(all.stream().distinct().toList());
  }

  public List<String> all() {
    return values;
  }

  /** Also hides what the text itself marks as secret. */
  public String hideIn(String text) {
    return SecretText.masked(hideOnlyTheseIn(text));
  }

  /** The error itself if it holds no secret, and else one that prints as it would without. */
  public Throwable hideIn(Throwable error) {
    StringWriter printed = new StringWriter();
    error.printStackTrace(new PrintWriter(printed));
    String trace = printed.toString().stripTrailing();
    String hidden = hideIn(trace);
    return hidden.equals(trace) ? error : new Masked(hidden);
  }

  String hideOnlyTheseIn(String text) {
    return replaceIn(text, secret -> SecretText.MASK);
  }

  /** Keeps the length, for a file that is changed in place. */
  public String overwriteIn(String text) {
    return replaceIn(text, secret -> "*".repeat(secret.length()));
  }

  private String replaceIn(String text, UnaryOperator<String> mask) {
    String hidden = text;
    for (String value : values) {
      StringBuilder replaced = new StringBuilder(0);
      int done = 0;
      for (int at = hidden.indexOf(value); at >= 0; ) {
        int end = at + value.length();
        boolean isLeak = !isChance(hidden, at, value);
        if (isLeak) {
          replaced.append(hidden, done, at).append(mask.apply(value));
          done = end;
        }
        at = hidden.indexOf(value, isLeak ? end : at + 1);
      }
      hidden = done == 0 ? hidden : replaced.append(hidden, done, hidden.length()).toString();
    }
    return hidden;
  }

  /**
   * A password such as "postgres" or "2024" is no leak within a longer word or a stack frame, until
   * it is masked there.
   */
  private static boolean isChance(String text, int at, String value) {
    boolean isWord =
        value.length() <= MAX_WORD_LENGTH
            && (value.chars().allMatch(Character::isLetter)
                || value.chars().allMatch(Character::isDigit));
    return isWord
        && (continuesWord(text, at - 1)
            || continuesWord(text, at + value.length())
            || isInFrame(text, at));
  }

  private static boolean continuesWord(String text, int at) {
    // Chinese and its like have no spaces.
    return at >= 0
        && at < text.length()
        && text.charAt(at) < 128
        && Character.isLetterOrDigit(text.charAt(at));
  }

  private static boolean isInFrame(String text, int at) {
    int space = text.lastIndexOf(' ', at);
    return text.startsWith("\tat ", space - 3);
  }

  private static final class Masked extends RuntimeException {
    private final String trace;

    Masked(String trace) {
      super(trace, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
      this.trace = trace;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The trace names the real error's class.
    public String toString() {
      return trace;
    }
  }
}
