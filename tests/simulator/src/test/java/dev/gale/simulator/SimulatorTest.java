package dev.gale.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code -Dseed} names the first seed, and {@code -Dseeds} how many. One alone is traced. */
class SimulatorTest {
  private static final int USUAL_SEEDS = 1000;
  private static final long FIRST = Long.getLong("seed", 0);
  private static final long SEEDS =
      Long.getLong("seeds", Long.getLong("seed") == null ? USUAL_SEEDS : 1);

  private final Map<String, Long> counts = new HashMap<>();

  @Test
  void everyGuaranteeHoldsThroughEveryFault() {
    Scenario scenario = Simulation.scenarioOf(FIRST);
    for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
      if (seed % Simulation.SEEDS_PER_SCENARIO == 0) {
        scenario = Simulation.scenarioOf(seed);
      }
      run(scenario, seed, SEEDS == 1 ? System.out::println : null);
    }
    System.out.println(SEEDS + " seeds from " + FIRST + ": " + new TreeMap<>(counts));

    if (SEEDS >= USUAL_SEEDS) {
      assertThat(counts.keySet())
          .as("What the runs must have been through")
          .containsAll(Stream.of(Faults.Kind.values()).map(Enum::name).toList())
          .contains("crash", "rejoin", "aborted", "savepoint", "lost frame", "skipped", "loop")
          .contains("fault under back pressure", "preCommit", "fail", "wait for a snapshot");
      assertThat(counts.getOrDefault(Simulation.SLOW, 0L))
          .as("Slow runs, which get more time and easier bolts, and so could hide a bug")
          .isLessThanOrEqualTo(SEEDS / USUAL_SEEDS);
    }
  }

  @Test
  void seedRepeatsItsRun() {
    for (long seed = 0; seed < 100; seed += Simulation.SEEDS_PER_SCENARIO) {
      List<String> first = new ArrayList<>();
      List<String> second = new ArrayList<>();

      run(Simulation.scenarioOf(seed), seed, first::add);
      run(Simulation.scenarioOf(seed), seed, second::add);

      assertThat(second).isNotEmpty().isEqualTo(first);
    }
  }

  private void run(Scenario scenario, long seed, Consumer<String> listener) {
    try {
      Simulation.run(scenario, seed, counts, listener);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed %d: %s%nRepeat and trace it with -Dseed=%d%n%s".formatted(seed, e, seed, scenario),
          e);
    }
  }
}
