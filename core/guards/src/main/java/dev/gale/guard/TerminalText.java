package dev.gale.guard;

import java.util.regex.Pattern;

/** The names, values and errors of a topology must not steer the terminal that shows them. */
public final class TerminalText {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  private TerminalText() {}

  public static String of(String text) {
    return CONTROL.matcher(text).replaceAll("?");
  }
}
