package dev.gale.client;

import java.io.Console;

/** Tells a person who reads the output from a script that parses it. */
final class Terminal {
  private Terminal() {}

  @SuppressWarnings("SystemConsoleNull") // Right for Java 17.
  static boolean isThere() {
    Console console = System.console();
    if (console == null) {
      return false;
    }
    try {
      // From Java 22 on, a pipe may have a console too.
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }
}
