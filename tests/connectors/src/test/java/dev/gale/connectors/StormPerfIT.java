package dev.gale.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bench.engine.Engine.RunningTopology;
import dev.gale.bench.engine.Submission;
import dev.gale.support.Build;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Storm's own benchmark jar, as published. It reads its figures from Nimbus once a minute. */
@Tag("long")
class StormPerfIT {
  private static final Duration REPORT_PERIOD = Duration.ofMinutes(1);
  private static final Pattern FIGURES = Pattern.compile("\\d+(,[^,]+){11}");

  /** The one that mostly sleeps, so that it can run beside the other tests. */
  @Test
  void backPressureTopologyReportsFiguresAboveZero() throws Exception {
    Path folder = Build.scratch("storm-perf");
    String boltSleepMillis = "1";
    Submission submission =
        new Submission(
            Build.jar("storm-perf"),
            List.of("org.apache.storm.perf.BackPressureTopo", boltSleepMillis),
            List.of("BackPressureTopo"));
    RunningTopology topology = Build.embeddedGale(folder).submit(submission, Map.of(), folder);
    try {
      String figures =
          await()
              .atMost(REPORT_PERIOD.plus(Build.DEADLINE))
              .pollInterval(Duration.ofSeconds(1))
              .failFast(topology::requireAlive)
              .until(
                  () ->
                      Files.readAllLines(folder.resolve("gale.out")).stream()
                          .filter(FIGURES.asMatchPredicate())
                          .findFirst(),
                  Optional::isPresent)
              .orElseThrow();

      assertThat(figures.split(",", -1))
          .as(figures)
          .allSatisfy(figure -> assertThat(Double.parseDouble(figure)).isPositive());
    } finally {
      topology.kill();
    }
  }
}
