package dev.gale.web.dashboard;

import static dev.gale.web.live.TopologyMetrics.STEP_MILLIS;

import dev.gale.web.live.TopologyMetrics.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A topology's last minutes as the dashboard draws them, with null for what is not known.
 *
 * @param points oldest first
 * @param silentMillis for how long since the last of them nothing has been heard
 */
record History(List<Point> points, long silentMillis) {
  private static final int TREND_STEPS = 30;

  /** Each has the time in seconds, the tuples emitted, acked and failed, and their latency. */
  List<List<@Nullable Double>> rows() {
    List<List<@Nullable Double>> rows = new ArrayList<>();
    for (int i = 0; i < points.size(); i++) {
      Point point = points.get(i);
      Double latency = point.ackMillis() > 0 ? point.ackMillis() : null;
      rows.add(
          Arrays.asList(
              point.millis() / 1e3, point.emitted(), point.acked(), point.failed(), latency));
      long next = i + 1 < points.size() ? points.get(i + 1).millis() : end() + STEP_MILLIS;
      if (next - point.millis() > STEP_MILLIS) {
        rows.add(Arrays.asList((next - STEP_MILLIS) / 1e3, null, null, null, null));
      }
    }
    return rows;
  }

  /** The tuples emitted in each of the last steps. */
  List<@Nullable Double> trend() {
    @Nullable Double[] steps = new Double[TREND_STEPS];
    for (Point point : points) {
      long age = (end() - point.millis()) / STEP_MILLIS;
      if (age < TREND_STEPS) {
        steps[TREND_STEPS - 1 - (int) age] = point.emitted();
      }
    }
    return Arrays.asList(steps);
  }

  private long end() {
    return points.get(points.size() - 1).millis() + silentMillis;
  }
}
