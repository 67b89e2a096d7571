package dev.gale.web.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.web.live.TopologyMetrics.Point;
import java.util.List;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private static final List<Point> POINTS =
      List.of(
          new Point(5000, 1, 1, 0, 7),
          new Point(10_000, 2, 0, 0, 0),
          new Point(25_000, 3, 3, 0, 9));

  @Test
  void missingStepsAreAGapAndSoIsALatencyThatNothingWasTimedFor() {
    History history = new History(POINTS, 0);

    assertThat(history.rows())
        .hasToString(
            "[[5.0, 1.0, 1.0, 0.0, 7.0], [10.0, 2.0, 0.0, 0.0, null], [20.0, null, null, null, null],"
                + " [25.0, 3.0, 3.0, 0.0, 9.0]]");
    assertThat(history.trend()).hasSize(30).endsWith(null, 1.0, 2.0, null, null, 3.0);
  }

  @Test
  void silenceAtTheEndIsAGap() {
    History history = new History(POINTS, 10_000);

    assertThat(history.rows()).last().hasToString("[35.0, null, null, null, null]");
    assertThat(history.trend()).endsWith(3.0, null, null);
  }
}
