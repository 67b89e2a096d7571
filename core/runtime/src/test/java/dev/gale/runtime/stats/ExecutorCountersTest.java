package dev.gale.runtime.stats;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.GlobalStreamId;
import org.junit.jupiter.api.Test;

class ExecutorCountersTest {
  private static final GlobalStreamId STREAM = new GlobalStreamId("spout", "default");

  @Test
  void shortWindowsForgetWhatLongOnesKeep() {
    ExecutorCounters counters = new ExecutorCounters(true);
    ExecutorStats stats = null;
    for (int second = 1; second <= 3000; second++) {
      counters.of(STREAM).emitted += 10;
      stats = counters.render(second);
    }

    assertThat(stats.get_emitted())
        .isEqualTo(
            Map.of(
                "600", Map.of("default", 6000L),
                "10800", Map.of("default", 30_000L),
                "86400", Map.of("default", 30_000L),
                ":all-time", Map.of("default", 30_000L)));
  }

  @Test
  void latencyIsTheMeanOfItsSamplesInMilliseconds() {
    ExecutorCounters counters = new ExecutorCounters(false);
    counters.of(STREAM).sampleExecute(1_000_000);
    counters.of(STREAM).sampleExecute(2_000_000);

    assertThat(counters.render(1).get_specific().get_bolt().get_execute_ms_avg().get("600"))
        .isEqualTo(Map.of(STREAM, 1.5));
  }
}
