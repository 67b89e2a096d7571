package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Looks into one of the processes that the test's engine has started. */
record Jvm(long pid) {
  /** An orphan counts as alive until it is reaped, but has no command any more. */
  static void awaitEnd(ProcessHandle process) {
    eventually(() -> assertThat(process.info().command()).isEmpty());
  }

  /** It collects the garbage first. */
  private String liveObjects() throws IOException {
    String histogram = jcmd("GC.class_histogram");
    assertThat(histogram).contains("java.lang.String");
    return histogram;
  }

  long liveKib() throws IOException {
    return number(liveObjects(), "Total +[0-9]+ +([0-9]+)") / 1024;
  }

  long metaspaceKib() throws IOException {
    return number(jcmd("GC.heap_info"), "Metaspace +used ([0-9]+)K");
  }

  long threads() throws IOException {
    return entries("task");
  }

  long fileHandles() throws IOException {
    return entries("fd");
  }

  long children() {
    return ProcessHandle.of(pid).orElseThrow().descendants().count();
  }

  private long entries(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc", "" + pid, folder))) {
      return entries.count();
    }
  }

  private String jcmd(String command) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    return new String(
        new ProcessBuilder(jcmd, "" + pid, command).start().getInputStream().readAllBytes(), UTF_8);
  }

  private static long number(String text, String pattern) {
    return Long.parseLong(
        Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1));
  }
}
