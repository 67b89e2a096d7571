package com.acme;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ViewsPerMinuteIT {
  @Test
  @Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void eachMinuteHasAllItsViews() throws Exception {
    Configuration options =
        Loopback.flinkOptions().set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    var flink = StreamExecutionEnvironment.createLocalEnvironment(1, options);
    List<String> windows = new ArrayList<>();
    try (CloseableIterator<Row> rows = ViewsPerMinute.query(flink).execute().collect()) {
      while (windows.size() < 6) {
        Row row = rows.next();
        windows.add(
            row.getField("window_start")
                + " "
                + row.getField("page")
                + " "
                + row.getField("total"));
      }
    }
    assertThat(windows)
        .containsExactlyInAnyOrder(
            "1970-01-01T00:00 / 30",
            "1970-01-01T00:00 /shop 15",
            "1970-01-01T00:00 /help 15",
            "1970-01-01T00:01 / 30",
            "1970-01-01T00:01 /shop 15",
            "1970-01-01T00:01 /help 15");
  }
}
