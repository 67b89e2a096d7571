package dev.gale.runtime.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.control.Recent;
import dev.gale.control.Symptom;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.Plans;
import dev.gale.runtime.sampling.ThreadPosition;
import dev.gale.runtime.stats.ExecutorCounters;
import dev.gale.runtime.stats.StreamCounters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.apache.storm.generated.GlobalStreamId;
import org.junit.jupiter.api.Test;

/** Plays a worker's life second by second. */
class WorkerWatchTest {
  private static final class Puppet implements Watched {
    final PlannedExecutor planned;
    final ExecutorCounters counters;
    final StreamCounters counts;
    long queued;
    boolean isBackPressured;
    boolean isOpening;
    boolean isWaiting = true;
    int place;
    int looks;

    Puppet(PlannedExecutor planned) {
      this.planned = planned;
      counters = new ExecutorCounters(planned.isSpout());
      counts = counters.of(new GlobalStreamId("source", "default"));
    }

    @Override
    public PlannedExecutor planned() {
      return planned;
    }

    @Override
    public ExecutorCounters counters() {
      return counters;
    }

    @Override
    public long queued() {
      return queued;
    }

    @Override
    public boolean isBackPressured() {
      return isBackPressured;
    }

    @Override
    public boolean isOpening() {
      return isOpening;
    }

    @Override
    public boolean isWaiting() {
      return isWaiting;
    }

    @Override
    public ThreadPosition position() {
      looks++;
      return new ThreadPosition(place, true, "\tat place" + place);
    }
  }

  private Puppet spout;
  private Puppet first;
  private Puppet second;
  private WorkerWatch watch;
  private int now;
  private int changes;

  WorkerWatchTest() {
    start(Map.of());
  }

  private void start(Map<String, Object> settings) {
    Plan plan =
        new Plans()
            .spout("source", 1)
            .bolt("first", 1, 1, "source", "other")
            .spout("other", 1)
            .bolt("second", 1, 1, "first")
            .plan(settings);
    spout = new Puppet(plan.executorsOf("source").get(0));
    first = new Puppet(plan.executorsOf("first").get(0));
    second = new Puppet(plan.executorsOf("second").get(0));
    watch = new WorkerWatch(plan, List.of(spout, first, second), 0);
  }

  /** The symptoms after each of so many seconds. */
  private List<String> play(int seconds, IntConsumer eachSecond) {
    List<String> seen = new ArrayList<>();
    for (int i = 0; i < seconds; i++) {
      eachSecond.accept(++now);
      changes += watch.look(now * 1000L) ? 1 : 0;
      seen.add(
          String.join(
              ", ",
              watch.condition().symptoms().stream()
                  .map(s -> s.kind() + " " + s.component())
                  .toList()));
    }
    return seen;
  }

  private List<String> idle(int seconds) {
    return play(seconds, unused -> {});
  }

  @Test
  void aQuietWorkerTakesNoStackAndStopsReportingOnceItKnowsItsLulls() {
    IntConsumer trickle = at -> spout.counts.emitted += at % 45 == 0 ? 1 : 0;
    play(140, trickle);
    changes = 0;

    assertThat(play(860, trickle)).containsOnly("");
    assertThat(changes).isZero();
    assertThat(spout.looks + first.looks + second.looks).isZero();
    assertThat(watch.condition().isIdle()).isFalse();
    idle(140);
    assertThat(watch.condition().isIdle()).isTrue();
    assertThat(watch.condition().lastTupleAt()).isEqualTo(990_000);
  }

  @Test
  void neitherOneOutageNorTheLullsOfLongAgoHideTheNextEndOfTuples() {
    IntConsumer flow = at -> spout.counts.emitted++;
    play(10, flow);
    idle(300);
    play(10, flow);
    idle(8);
    assertThat(watch.condition().isIdle()).isTrue();

    idle(300);
    play(3700, flow);
    idle(8);
    assertThat(watch.condition().isIdle()).isTrue();
  }

  @Test
  void aBoltThatHangsIsStuckWithItsStackUntilItReturns() {
    second.isWaiting = false;
    assertThat(idle(6).get(5)).contains("STUCK second");
    changes = 0;
    idle(600);
    assertThat(changes).isZero();
    assertThat(watch.condition().symptoms())
        .contains(new Symptom(Symptom.Kind.STUCK, "second", 0, "\tat place0"));
    assertThat(watch.vitals(second).stalledNanos()).isEqualTo(606_000_000_000L);

    second.isWaiting = true;
    second.counts.executed++;
    assertThat(idle(9).get(8)).isEmpty();

    second.isWaiting = false;
    assertThat(idle(6).get(5)).contains("STUCK second");
  }

  @Test
  void aSlowBoltIsBackedUpWhateverItsCallsTakeAndStuckOnlyIfOneTakesFarLonger() {
    for (int seconds = 2; seconds <= 60; seconds++) {
      start(Map.of());
      int period = seconds;
      second.isWaiting = false;
      IntConsumer slow = at -> second.counts.executed += at % period == 0 ? 1 : 0;
      play(3 * period + 10, slow);

      assertThat(play(200, slow)).as("calls of %d s", period).containsOnly("BACKED_UP second");
      assertThat(idle(2 * period + 6)).last().isEqualTo("STUCK second, BACKED_UP second");
    }
  }

  @Test
  void aBoltThatWaitsForALaterOneIsNotBlamed() {
    first.queued = 30_000;
    first.isBackPressured = true;
    first.isWaiting = false;
    second.queued = 30_000;
    second.isWaiting = false;
    IntConsumer crawl = at -> List.of(first, second).forEach(bolt -> bolt.counts.executed += 10);

    assertThat(play(60, crawl).subList(4, 60)).containsOnly("BACKED_UP second");
    assertThat(second.looks).isOne();
  }

  @Test
  void aChainBlamesTheBoltThatHasTheThread() {
    start(Map.of("gale.chain", true));
    first.queued = 100;
    first.isWaiting = false;
    IntConsumer mostlyInSecond =
        at -> {
          first.counts.executed += 5;
          first.place = at % 7 == 0 ? 0 : 1;
        };

    assertThat(play(60, mostlyInSecond).subList(4, 60)).containsOnly("BACKED_UP second");
  }

  @Test
  void aSpoutMayWaitForItsSourceUntilTheMessageTimeout() {
    spout.isWaiting = false;
    assertThat(idle(29)).containsOnly("");
    assertThat(idle(60)).containsOnly("STUCK source");
  }

  @Test
  void aSpoutThatSleepsBetweenItsPollsIsWell() {
    spout.isWaiting = false;
    IntConsumer poll = at -> spout.counters.emptyCalls.addAndGet(at % 120 == 0 ? 1 : 0);
    play(370, poll);
    assertThat(play(4000, poll)).containsOnly("");
  }

  @Test
  void burstsOfTimeoutsAreOneSteadyFailure() {
    IntConsumer bursts =
        at -> {
          spout.counters.nanosAtMaxPending.addAndGet(1);
          if (at % 60 == 0) {
            spout.counts.failed += 100;
            spout.counters.timedOut.addAndGet(100);
          }
        };
    assertThat(play(59, bursts).get(58)).isEqualTo("AT_MAX_PENDING source");
    for (int i = 0; i < 300; i++) {
      assertThat(play(1, bursts).get(0)).startsWith("TIMING_OUT source");
      assertThat(watch.recent().failRates().get(spout.planned.index())).isGreaterThan(1);
    }

    assertThat(play(70, at -> spout.counts.acked += 10).get(69)).isEmpty();
  }

  @Test
  void rareFailsAreNoSymptomAndCommonOnesEndSoonAfterTheirCause() {
    IntConsumer acks = at -> first.counts.acked += 100;
    assertThat(play(60, acks.andThen(at -> first.counts.failed++))).containsOnly("");
    assertThat(play(60, at -> first.counts.failed += 100).subList(3, 60))
        .containsOnly("FAILING first");
    assertThat(play(60, acks).subList(8, 60)).containsOnly("");
  }

  @Test
  void aTrickleThatAlwaysFailsDoesNotMendBetweenTuples() {
    IntConsumer trickle = at -> first.counts.failed += at % 50 == 0 ? 1 : 0;
    play(100, trickle);
    assertThat(play(500, trickle)).containsOnly("FAILING first");
  }

  @Test
  void aSlowOpenGetsItsStack() {
    spout.isOpening = true;
    spout.isWaiting = false;
    assertThat(idle(100)).containsOnly("OPENING source");
    assertThat(watch.condition().symptoms().get(0).stack()).isEqualTo("\tat place0");
  }

  @Test
  void keepsTenMinutesOfRatesAndTheTotalsOfSomeSecondsAgo() {
    play(3000, at -> spout.counts.emitted += 1000);
    play(22, at -> spout.counts.emitted += 10);

    Recent recent = watch.recent();
    assertThat(recent.history()).hasSize(120);
    assertThat(recent.history().get(0).emitted()).isEqualTo(1000);
    assertThat(recent.history().get(119)).isEqualTo(new Recent.Step(3_020_000, 10, 0, 0, 0));
    assertThat(recent.earlierMillis()).isEqualTo(3_015_000);
    assertThat(recent.earlier().get(spout.planned.index()).emitted()).isEqualTo(3_000_150);
  }
}
