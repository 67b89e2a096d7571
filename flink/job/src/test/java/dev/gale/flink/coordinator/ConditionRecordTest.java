package dev.gale.flink.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.cluster.JobCondition.Crashes;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ConditionRecordTest {
  private long millis;
  private final ConditionRecord condition = new ConditionRecord(() -> Instant.ofEpochMilli(millis));

  @Test
  void aLongGapBeginsANewRunOfCrashes() {
    for (long at : new long[] {1000, 2000, 7000}) {
      millis = at;
      condition.crashed("bolt");
    }
    assertThat(condition.now().crashes())
        .containsExactly(new Crashes("bolt", 3, 3, 1000, 7000, 5000));

    millis = 70_000;
    condition.crashed("bolt");
    assertThat(condition.now().crashes())
        .containsExactly(new Crashes("bolt", 4, 1, 70_000, 70_000, 0));
  }

  @Test
  void aRunWhoseGapsAreAboutAMinuteGoesOn() {
    for (long second : new long[] {0, 50, 100, 170, 280}) {
      millis = second * 1000;
      condition.crashed("bolt");
    }
    assertThat(condition.now().crashes())
        .containsExactly(new Crashes("bolt", 5, 5, 0, 280_000, 60_000));
  }

  @Test
  void workersAreMissingSinceTheirTaskManagerFellSilent() {
    condition.allReady();
    condition.reported(0);
    millis = 10_000;
    condition.asked(0);
    millis = 11_000;
    assertThat(condition.now().silence()).isNull();
    millis = 13_000;
    condition.asked(0);
    assertThat(condition.now().silence().since()).isEqualTo(10_000);

    millis = 44_000;
    condition.lost("heartbeat timed out");
    condition.lost(null);
    var after = condition.now();
    assertThat(after.changedAt()).isEqualTo(10_000);
    assertThat(after.restarts()).isOne();
    assertThat(after.loss()).isEqualTo("heartbeat timed out");
    assertThat(after.reportingWorkers()).isZero();
    assertThat(after.silence().since()).isEqualTo(10_000);

    condition.allReady();
    assertThat(condition.now().silence()).isNull();
  }

  @Test
  void aFrozenWorkerThatThawsIsWholeAgain() {
    millis = 20_000;
    condition.silent(1, 6);
    assertThat(condition.now().silence().since()).isEqualTo(14_000);
    condition.silent(1, 0);
    assertThat(condition.now().silence()).isNull();
    assertThat(condition.now().mendedAt()).isEqualTo(20_000);
  }

  @Test
  void checkpointsFailSinceTheLastThatCompleted() {
    millis = 20_000;
    condition.checkpoints("for 5 s", Duration.ofSeconds(5));
    millis = 22_100;
    condition.checkpoints("for 7 s", Duration.ofSeconds(7));
    assertThat(condition.now().checkpoints().since()).isEqualTo(15_000);
    condition.checkpoints(null, Duration.ZERO);
    assertThat(condition.now().checkpoints()).isNull();
  }
}
