package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/**
 * Ends the process if its heap stays full. One failed allocation only restarts a topology, but a
 * JVM that can allocate nothing cannot even take a signal.
 */
public final class HeapWatch {
  private static final int FAILURES_IN_A_ROW = 3;
  private static final int PROBE_BYTES = 256 * 1024;
  private static final long PERIOD_MILLIS = 1000;

  // Made beforehand, since there will be no room for them.
  private static final PrintStream ERR = new PrintStream(new FileOutputStream(FileDescriptor.err));
  private static final byte[] LAST_WORDS =
      "gale: Out of memory. Find what holds it, or raise -Xmx in GALE_JAVA_OPTS.\n".getBytes(UTF_8);

  @SuppressWarnings("UnusedVariable") // Keeps the allocation from being optimised away.
  private static volatile byte[] probe = new byte[0];

  private HeapWatch() {}

  public static void start() {
    // Halting needs a class that could not be loaded then; registering a hook loads it.
    Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
    DaemonThreads.start("gale-heap-watch", HeapWatch::watch);
  }

  private static void watch() {
    Runtime runtime = Runtime.getRuntime();
    ERR.write(LAST_WORDS, 0, 0);
    for (int failures = 0; failures < FAILURES_IN_A_ROW; ) {
      try {
        Thread.sleep(PERIOD_MILLIS);
        probe = new byte[PROBE_BYTES];
        failures = 0;
      } catch (OutOfMemoryError full) {
        failures++;
      } catch (InterruptedException e) {
        return;
      }
    }
    ERR.write(LAST_WORDS, 0, LAST_WORDS.length);
    runtime.halt(1);
  }
}
