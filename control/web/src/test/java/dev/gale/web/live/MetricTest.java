package dev.gale.web.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the files that name metrics to those that exist. */
class MetricTest {
  private static final List<String> NAMES =
      Stream.of(Metric.values()).map(Metric::fullName).toList();

  private static List<String> namesIn(String file) throws IOException {
    String text = Files.readString(Path.of("../..", file));
    return Pattern.compile("\\bgale_[a-z_]+")
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Test
  void alertsAndGrafanaUseOnlyMetricsThatExist() throws IOException {
    assertThat(namesIn("dist/src/main/monitoring/alerts.yml")).isNotEmpty().isSubsetOf(NAMES);
    assertThat(namesIn("dist/src/main/monitoring/grafana.json")).isNotEmpty().isSubsetOf(NAMES);
  }

  @Test
  void theManualHasThemAll() throws IOException {
    assertThat(namesIn("docs/reference/metrics.md")).hasSameElementsAs(NAMES);
  }
}
