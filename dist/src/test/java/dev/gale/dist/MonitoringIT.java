package dev.gale.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has Prometheus's own tool judge the alert rules, and the queries of the Grafana dashboard. */
class MonitoringIT {
  @TempDir static Path dir;

  private static void promtool(String action, Path file) throws IOException {
    Process process =
        new ProcessBuilder(
                "../tests/servers/run-promtool",
                dir.toString(),
                action,
                "rules",
                file.toAbsolutePath().toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    assertThat(output).contains("SUCCESS");
  }

  @Test
  void alertsFireWhenTheyShouldAndOnlyThen() throws IOException {
    promtool("test", Path.of("src/test/resources/alerts-test.yml"));
  }

  @Test
  void everyQueryOfTheDashboardIsValid() throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<Map<String, String>> rules = new ArrayList<>();
    for (String query :
        json.readTree(Path.of("src/main/monitoring/grafana.json").toFile())
            .findValuesAsText("expr")) {
      rules.add(
          Map.of(
              "record", "panel" + rules.size(), "expr", query.replace("$__rate_interval", "1m")));
    }
    assertThat(rules).isNotEmpty();
    String groups =
        json.writeValueAsString(
            Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));
    promtool("check", Files.writeString(dir.resolve("panels.yml"), groups));
  }
}
