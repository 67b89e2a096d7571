package dev.gale.process.child;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.io.IoBuilder;

/** Sends what user code prints to the worker's log, as Storm does. */
public final class StandardStreams {
  /** Names Gale's own Log4j config, also when the user's childopts name another for the rest. */
  public static final String LOG_CONFIG_PROPERTY = "gale.worker.log.config";

  private static final PrintStream REAL_ERR = System.err;

  private StandardStreams() {}

  /**
   * In a Log4j context of its own. A library that turns the main one to the console, as Spring Boot
   * does, so still reaches the log, and does not feed on its own output.
   */
  static void sendToLog() {
    Path config = Path.of(System.getProperty(LOG_CONFIG_PROPERTY));
    LoggerContext context = new LoggerContext("standard streams", null, config.toUri());
    context.start();
    System.setOut(streamTo(context, "STDOUT"));
    System.setErr(streamTo(context, "STDERR"));
  }

  private static PrintStream streamTo(LoggerContext context, String logger) {
    return IoBuilder.forLogger(context.getLogger(logger))
        .setLevel(Level.INFO)
        .setCharset(StandardCharsets.UTF_8)
        .buildPrintStream();
  }

  /** Prints where the TaskManager looks for the reason why a JVM has ended. */
  static void printUnlogged(Throwable error) {
    error.printStackTrace(REAL_ERR);
  }
}
