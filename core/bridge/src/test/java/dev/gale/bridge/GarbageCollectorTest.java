package dev.gale.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GarbageCollectorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Xmx1g",
        "-XX:+PrintGCDetails",
        "-XX:+UseGCLogFileRotation",
        "-XX:+HeapDumpOnOutOfMemoryError",
        "-Downer=ann@GC"
      })
  void isParallelByDefault(String flag) {
    assertThat(GarbageCollector.flagsBeside(List.of("-XX:-UsePerfData", flag)))
        .containsExactly("-XX:+UseParallelGC", "-XX:+UseCondCardMark");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseZGC",
        "-XX:G1HeapRegionSize=4m",
        "-XX:MaxGCPauseMillis=50",
        "-XX:Flags=mine",
        "-XX:VMOptionsFile=mine",
        "@mine"
      })
  void isLeftToAUserWhoMayHaveChosen(String flag) {
    assertThat(GarbageCollector.flagsBeside(List.of(flag, "-Xmx1g"))).isEmpty();
  }
}
