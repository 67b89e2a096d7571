package dev.gale.nimbus.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobCondition.Crashes;
import dev.gale.bridge.cluster.JobCondition.Trouble;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.control.Control;
import dev.gale.control.Symptom;
import dev.gale.control.Symptom.Kind;
import dev.gale.control.WorkerCondition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Times are in seconds since the job began. It has two workers, of which the second is idle. */
class JudgeTest {
  private Control control = new Control(true, Map.of());
  private final List<Symptom> symptoms = new ArrayList<>();
  private final List<ComponentError> errors = new ArrayList<>();
  private List<Crashes> crashes = List.of();
  private Map<String, Long> unsettled = Map.of();
  private Trouble silence;
  private Trouble checkpoints;
  private boolean isIdle;
  private int ready = 2;
  private int reporting = 2;
  private long restarts;
  private long changedAt = 1;
  private long reportAge;

  private Verdict at(long second) {
    var job =
        new JobCondition(
            second * 1000,
            changedAt * 1000,
            restarts,
            "TaskManager is gone",
            reporting,
            (second - reportAge) * 1000,
            crashes,
            silence,
            checkpoints,
            0);
    var workers =
        List.of(
            new WorkerCondition(symptoms, 0, isIdle, 3000, 7000, unsettled),
            new WorkerCondition(List.of(), 0, true, 2000, 2000, Map.of()));
    var snapshot =
        new JobSnapshot(new byte[0], List.of(), errors, List.of(), null, ready, ready, job);
    return Judge.verdictOn(
        new Evidence(snapshot, control, false, 2, workers, List.of("spout", "first", "second")),
        job);
  }

  private void has(Kind kind, String component, long since) {
    symptoms.add(new Symptom(kind, component, since * 1000, "\tat " + component));
  }

  private void crashed(String component, int inRun, long first, long last, long gap, String trace) {
    crashes = List.of(new Crashes(component, 5, inRun, first * 1000, last * 1000, gap * 1000));
    errors.add(0, new ComponentError(component, trace, last * 1000, "host", 6700, true));
  }

  private static void assertIs(Verdict verdict, Health health, String culprit, long since) {
    assertThat(verdict)
        .extracting(Verdict::health, Verdict::culprit, Verdict::since)
        .containsExactly(health, culprit, Instant.ofEpochSecond(since));
  }

  @Test
  void isHealthyWhileAnyWorkerHasTuples() {
    assertIs(at(100), Health.HEALTHY, null, 3);
    isIdle = true;
    assertIs(at(100), Health.IDLE, null, 7);
  }

  @Test
  void theCauseWinsOverItsEffects() {
    has(Kind.AT_MAX_PENDING, "spout", 10);
    assertIs(at(100), Health.BACKED_UP, "spout", 10);
    has(Kind.BACKED_UP, "second", 12);
    has(Kind.BACKED_UP, "first", 11);
    assertIs(at(100), Health.BACKED_UP, "second", 12);
    has(Kind.TIMING_OUT, "spout", 40);
    assertIs(at(100), Health.FAILING_TUPLES, "second", 40);
    checkpoints = new Trouble("full", 50_000);
    assertIs(at(100), Health.CHECKPOINTS_FAILING, null, 50);
    has(Kind.STUCK, "first", 9);
    assertIs(at(100), Health.STUCK, "first", 9);
    assertThat(at(100).stack()).isEqualTo("\tat first");
    silence = new Trouble("frozen", 90_000);
    assertIs(at(100), Health.SHORT_OF_WORKERS, null, 90);
  }

  @Test
  void failuresAreBlamedOnTheBoltThatFailsOrKeepsTheTuples() {
    has(Kind.FAILING, "spout", 11);
    has(Kind.FAILING, "first", 10);
    assertIs(at(100), Health.FAILING_TUPLES, "first", 10);

    symptoms.clear();
    has(Kind.TIMING_OUT, "spout", 60);
    unsettled = Map.of("first", 2L, "second", 500L);
    assertIs(at(100), Health.FAILING_TUPLES, "second", 60);
  }

  @Test
  void aCrashLoopHoldsThroughItsBackOffAndTheWorkersRestart() {
    crashed(
        "first",
        9,
        10,
        40,
        5,
        "java.lang.Error: outer\n\tat x\nCaused by: java.io.IOException: inner");
    assertIs(at(45), Health.CRASH_LOOPING, "first", 10);
    assertThat(at(45).reason())
        .isEqualTo(
            "'first' keeps crashing: java.lang.Error: outer, caused by java.io.IOException: inner");
    ready = 0;
    assertIs(at(54), Health.CRASH_LOOPING, "first", 10);
    silence = new Trouble("gone", 1000);
    assertIs(at(54), Health.SHORT_OF_WORKERS, null, 1);
    silence = null;
    ready = 2;
    assertIs(at(55), Health.HEALTHY, null, 40);
  }

  @Test
  void executorsThatCrashTogetherOnceAreNoLoop() {
    crashed("first", 8, 10, 10, 0, "java.lang.Error");
    assertIs(at(11), Health.HEALTHY, null, 10);
  }

  @Test
  void anOpenThatTakesMinutesToFailIsALoopToo() {
    has(Kind.OPENING, "spout", 1);
    assertIs(at(60), Health.STARTING, "spout", 1);
    assertIs(at(130), Health.STUCK, "spout", 1);
    crashed("spout", 1, 300, 300, 0, "java.lang.Error: no\n\tat Instance.openTasks(Instance.java)");
    assertThat(at(390).reason()).isEqualTo("'spout' cannot open: java.lang.Error: no");
  }

  @Test
  void aSlowOpenThatFailsStaysALoopThroughTheRestartsBetween() {
    crashed("spout", 1, 300, 300, 0, "java.lang.Error: no\n\tat Instance.openTasks(Instance.java)");
    ready = 0;
    reporting = 0;
    changedAt = 300;
    assertIs(at(305), Health.CRASH_LOOPING, "spout", 300);
    ready = 2;
    reporting = 2;
    has(Kind.OPENING, "spout", 312);
    assertIs(at(380), Health.CRASH_LOOPING, "spout", 300);
    symptoms.clear();
    assertThat(at(381).health()).isEqualTo(Health.HEALTHY);
  }

  @Test
  void aRestartAfterOneCrashIsAStartUnlessItDragsOn() {
    ready = 0;
    restarts = 1;
    changedAt = 50;
    assertIs(at(51), Health.SHORT_OF_WORKERS, null, 50);
    assertThat(at(51).reason()).contains("0 of 2 workers", "TaskManager is gone");

    crashed("__system", 1, 50, 50, 0, "The worker's JVM exited");
    assertIs(at(51), Health.STARTING, null, 50);
    assertIs(at(65), Health.SHORT_OF_WORKERS, null, 50);
  }

  @Test
  void oldReportsProveNothing() {
    reporting = 1;
    assertIs(at(5), Health.STARTING, null, 1);
    reporting = 2;
    reportAge = 90;
    assertIs(at(200), Health.UNKNOWN, null, 110);
  }

  @Test
  void aDeactivatedTopologyIsIdleThoughItsSpoutWaitsToOpen() {
    control = control.withActive(false);
    has(Kind.OPENING, "spout", 1);
    crashed("spout", 9, 1, 20, 5, "java.lang.Error: no\n\tat Instance.openTasks(Instance.java)");
    assertIs(at(500), Health.IDLE, null, 7);
  }
}
