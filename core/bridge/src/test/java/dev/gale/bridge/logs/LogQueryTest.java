package dev.gale.bridge.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogQueryTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-03-10T12:00+02:00");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90s                           | 2026-03-10T09:58:30Z
          1h30m                         | 2026-03-10T08:30:00Z
          2d                            | 2026-03-08T10:00:00Z
          11:05                         | 2026-03-10T09:05:00Z
          14:05                         | 2026-03-09T12:05:00Z
          2026-03-01                    | 2026-02-28T22:00:00Z
          2026-03-01T14:05Z             | 2026-03-01T14:05:00Z
          2026-03-01 14:05 UTC          | 2026-03-01T14:05:00Z
          2026-03-01 14:05:06,789-05:00 | 2026-03-01T19:05:06.789Z
          """)
  void readsAgesAndTimes(String text, Instant expected) {
    assertThat(LogQuery.millisOf(text, NOW)).isEqualTo(expected.toEpochMilli());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-5m", "yesterday", "25:00", "2026-13-01", "14:05 Mars"})
  void refusalQuotesWhatItCannotRead(String text) {
    assertThatThrownBy(() -> LogQuery.millisOf(text, NOW))
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith("'" + text + "' is ");
  }
}
