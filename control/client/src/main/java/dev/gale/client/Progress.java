package dev.gale.client;

import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the user that a step is still going, from when it turns out to be slow until closed. */
final class Progress implements AutoCloseable {
  static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  private static final Duration FIRST_LINE = Duration.ofSeconds(2);
  private static final Duration LATER_LINES = Duration.ofSeconds(5);

  private final Thread thread;

  Progress(Supplier<String> step) {
    thread = new Thread(null, () -> report(step), "gale-progress", 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  static Progress of(String step) {
    return new Progress(() -> step);
  }

  static String megabytes(long bytes) {
    return (bytes >> 20) + " MB";
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private static void report(Supplier<String> step) {
    try {
      Thread.sleep(FIRST_LINE.toMillis());
      for (Duration taken = FIRST_LINE; ; taken = taken.plus(LATER_LINES)) {
        CONSOLE.info("{} ({} s)...", step.get(), taken.toSeconds());
        Thread.sleep(LATER_LINES.toMillis());
      }
    } catch (InterruptedException closed) {
      // The step is over.
    }
  }
}
