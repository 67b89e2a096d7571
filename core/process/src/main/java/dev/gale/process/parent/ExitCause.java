package dev.gale.process.parent;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why a worker's JVM has ended unasked: in one line, and then in its own last words. */
final class ExitCause {
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("Terminating due to (java\\.lang\\.OutOfMemoryError.*)");
  private static final Pattern NATIVE_CRASH =
      Pattern.compile("A fatal error has been detected by the Java Runtime Environment:\\W*(.*)");

  /** What a JVM prints besides its complaint. */
  private static final Pattern CHATTER =
      Pattern.compile(
          "Picked up |NOTE: |WARNING: |SLF4J|.* VM warning: |Error occurred during init|\\s|$");

  private ExitCause() {}

  static String of(int status, String output, int heapMb, Path artifacts) {
    return (headline(status, output, heapMb, artifacts) + "\n" + output).strip();
  }

  private static String headline(int status, String output, int heapMb, Path artifacts) {
    Matcher outOfMemory = OUT_OF_MEMORY.matcher(output);
    if (outOfMemory.find()) {
      return "The worker ran out of memory (%s). Its heap is %d MB, which -Xmx in topology.worker.childopts can change."
          .formatted(outOfMemory.group(1), heapMb);
    }
    Matcher crash = NATIVE_CRASH.matcher(output);
    if (crash.find()) {
      return "The worker's JVM crashed in native code: %s. Its report is in %s"
          .formatted(crash.group(1), artifacts);
    }
    if (status == ProcessGroup.KILLED) {
      return "The worker's JVM was killed with SIGKILL, by a user or by the kernel for want of memory.";
    }
    String complaint =
        output
            .lines()
            .filter(line -> !CHATTER.matcher(line).lookingAt())
            .findFirst()
            .map(line -> ": " + line)
            .orElse(".");
    return status > 128 && status <= 128 + 64
        ? "The worker's JVM ended with status %d, as after signal %d%s"
            .formatted(status, status - 128, complaint)
        : "The worker's JVM exited with status " + status + complaint;
  }
}
