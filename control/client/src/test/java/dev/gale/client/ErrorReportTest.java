package dev.gale.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.Map;
import org.apache.storm.generated.ErrorInfo;
import org.junit.jupiter.api.Test;

class ErrorReportTest {
  private static final ZoneId UTC = ZoneId.of("UTC");

  @Test
  void textHasTheTraceAsLinesAndCannotSteerTheTerminal() {
    ErrorInfo error = new ErrorInfo("Oops \033[2J\r\n\tat Split.execute\r\n", 60);
    error.set_host("box");
    error.set_port(6700);

    assertThat(new ErrorReport("a", Map.of("split", error)).toText(UTC))
        .isEqualTo(
            "split, at 1970-01-01 00:01:00 UTC, on box:6700\n  Oops ?[2J\n  \tat Split.execute");
  }

  @Test
  void textTellsNoErrorsFromNoTopology() {
    assertThat(new ErrorReport("a", Map.of()).toText(UTC)).contains("has reported no errors");
    assertThat(new ErrorReport("a", null).toText(UTC)).contains("is not running");
  }
}
