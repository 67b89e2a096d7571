package dev.gale.profile.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClusterException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadFollowerTest {
  private static final int BOUND = 40;

  private final SimulatedTopology topology =
      new SimulatedTopology().bolt("fetch", 2, 2, 10).bolt("store", 2, 2, 4);
  private final LoadFollower follower =
      new LoadFollower(topology.tuner(BOUND), Duration.ofMinutes(10));

  private void watchUntil(Duration end) throws Exception {
    while (topology.time.compareTo(end) < 0) {
      follower.look();
    }
  }

  @Test
  void followsEachStepOfTheLoadAndThenRests() throws Exception {
    int[] hourlyRates = {100, 600, 2000, 600, 100, 2000};
    topology.demand = time -> hourlyRates[(int) Math.min(hourlyRates.length - 1, time.toHours())];

    for (int hour = 0; hour < hourlyRates.length; hour++) {
      int before = topology.resizes.size();
      watchUntil(Duration.ofHours(hour).plusMinutes(30));
      int settled = topology.resizes.size();
      watchUntil(Duration.ofHours(hour).plusMinutes(59));

      assertThat(settled - before).isLessThanOrEqualTo(3);
      assertThat(topology.resizes).hasSize(settled);
      assertThat(topology.backlog).isZero();
      double needed = hourlyRates[hour] * 0.01;
      assertThat((double) topology.executorsOf("fetch")).isBetween(needed / 0.8, 2 + needed / 0.3);
    }
    assertThat(topology.resizes)
        .allSatisfy(r -> assertThat(r.shape().sizeOf("fetch").executors()).isBetween(1, BOUND));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 9, 12, 20, 35})
  void loadThatComesAndGoesIsSoonMetByOneSize(int minutes) throws Exception {
    topology.demand = time -> time.toMinutes() / minutes % 2 == 0 ? 1500 : 100;

    watchUntil(Duration.ofHours(4));
    int settled = topology.resizes.size();
    watchUntil(Duration.ofHours(10));

    assertThat(settled).isLessThanOrEqualTo(8);
    assertThat(topology.resizes).hasSize(settled);
    assertThat(topology.capacity()).isGreaterThan(1500);
  }

  @Test
  void oneBurstChangesNothing() throws Exception {
    topology.demand = time -> time.toSeconds() / 10 == 6 ? 250 : 100;

    watchUntil(Duration.ofHours(1));

    assertThat(topology.resizes).isEmpty();
  }

  @Test
  void growingInVainIsTriedEverMoreRarely() throws Exception {
    topology.serviceLimit = 205;

    watchUntil(Duration.ofHours(4));

    // After 0, 10, 30, 70 and 150 minutes, each with its undoing.
    assertThat(topology.resizes).hasSize(10);
    assertThat(topology.executorsOf("fetch")).isEqualTo(2);
  }

  @Test
  void outageIsToldOnceAndOutlasted() throws Exception {
    topology.beforeMeasuring =
        () -> {
          if (topology.time.toMinutes() < 5) {
            throw new ClusterException("Lost the server.", null);
          }
        };

    watchUntil(Duration.ofMinutes(10));

    assertThat(topology.lines).containsOnlyOnce("Still watching. Lost the server.");
    assertThat(topology.executorsOf("fetch")).isEqualTo(BOUND);
  }
}
