package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExitCauseTest {
  private static String cause(int status, String output) {
    return ExitCause.of(status, output, 768, Path.of("/logs/6700"));
  }

  private static String headline(int status, String output) {
    return cause(status, output).lines().findFirst().orElseThrow();
  }

  @Test
  void outOfMemoryNamesItsKindTheHeapAndTheSetting() {
    assertThat(headline(3, "Terminating due to java.lang.OutOfMemoryError: Java heap space"))
        .contains("out of memory", "Java heap space", "768 MB", "topology.worker.childopts");
  }

  @Test
  void nativeCrashNamesTheSignalAndTheReportAndKeepsTheLastWords() {
    String output =
        """
        #
        # A fatal error has been detected by the Java Runtime Environment:
        #
        #  SIGSEGV (0xb) at pc=0x00007f, pid=7, tid=8
        #
        # C  [libacme.so+0x1f]""";

    assertThat(headline(134, output)).contains("native code: SIGSEGV (0xb)", "/logs/6700");
    assertThat(cause(134, output)).endsWith(output);
  }

  @Test
  void signalsAreTold() {
    assertThat(cause(137, "")).contains("SIGKILL", "kernel");
    assertThat(cause(134, "")).endsWith("status 134, as after signal 6.");
    assertThat(cause(255, "")).endsWith("exited with status 255.");
  }

  @Test
  void complaintIsFoundBehindTheJvmsChatter() {
    String output =
        """
        Picked up JAVA_TOOL_OPTIONS: -Da=b
        OpenJDK 64-Bit Server VM warning: Option X was deprecated

        Error occurred during initialization of VM
        Too small maximum heap
        """;

    assertThat(headline(1, output)).endsWith("exited with status 1: Too small maximum heap");
  }
}
