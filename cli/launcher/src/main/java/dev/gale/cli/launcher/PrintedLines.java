package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.logs.ThreadLog;
import dev.gale.guard.LogSecrets;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.function.Consumer;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.impl.Log4jLogEvent;
import org.apache.logging.log4j.message.SimpleMessage;

/** Passes on all that is printed, and copies the lines of workers' threads to their logs. */
final class PrintedLines extends OutputStream {
  private static final int MAX_LINE_BYTES = 1 << 20;

  private final PrintStream console;
  private final String logger;
  private final Consumer<LogEvent> log;

  @SuppressWarnings("ThreadLocalUsage") // There are two streams, for the life of the JVM.
  private final ThreadLocal<ByteArrayOutputStream> lines =
      ThreadLocal.withInitial(ByteArrayOutputStream::new);

  private PrintedLines(PrintStream console, String logger, Consumer<LogEvent> log) {
    this.console = console;
    this.logger = logger;
    this.log = log;
  }

  /** No logger is used, since a library may have turned those to the console. */
  static void copyTo(Consumer<LogEvent> log) {
    System.setOut(new PrintStream(new PrintedLines(System.out, "STDOUT", log), true, UTF_8));
    System.setErr(new PrintStream(new PrintedLines(System.err, "STDERR", log), true, UTF_8));
  }

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    console.write(bytes, offset, length);
    if (ThreadLog.current() == null) {
      return;
    }
    ByteArrayOutputStream line = lines.get();
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] != '\n') {
        line.write(bytes[i]);
      }
      if (bytes[i] == '\n' || line.size() == MAX_LINE_BYTES) {
        String text = line.toString(UTF_8);
        line.reset();
        log(text);
      }
    }
  }

  private void log(String line) {
    try {
      log.accept(
          Log4jLogEvent.newBuilder()
              .setLoggerName(logger)
              .setLevel(Level.INFO)
              .setMessage(new SimpleMessage(LogSecrets.known().hideIn(line)))
              .build());
    } catch (RuntimeException diskFull) {
      // The console has the line, and a bolt must not crash of printing it.
    }
  }

  @Override
  public void flush() {
    console.flush();
  }
}
