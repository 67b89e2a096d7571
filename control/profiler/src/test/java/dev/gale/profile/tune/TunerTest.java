package dev.gale.profile.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import dev.gale.plan.Shape;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunerTest {
  private final SimulatedTopology topology = new SimulatedTopology();

  private void tune(int maxExecutors, String... allowed) throws Exception {
    Tuner tuner = topology.tuner(maxExecutors, allowed);
    assertThat(tuner.tune(tuner.propose())).isEqualTo(topology.shape);
  }

  @Test
  void everyBoltGrowsInOneStepByItsOwnWork() throws Exception {
    topology.bolt("fetch", 2, 2, 10).bolt("store", 2, 2, 5).bolt("count", 2, 2, 0.01);

    Step step = topology.tuner(64).propose().step();

    assertThat(step.target().sizeOf("fetch").executors()).isBetween(24, 30);
    assertThat(step.target().sizeOf("store").executors()).isBetween(12, 15);
    assertThat(step.target().sizeOf("count").executors()).isEqualTo(2);
    assertThat(topology.resizes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 300, 1000, 4000})
  void sizeFitsTheLoadAfterAtMostThreeSteps(int rate) throws Exception {
    topology.bolt("fetch", 2, 2, 10).bolt("store", 40, 40, 5);
    topology.demand = time -> rate;

    tune(500);

    assertThat(topology.resizes).hasSizeBetween(1, 3);
    assertThat(topology.kept).hasSameSizeAs(topology.resizes);
    assertThat(topology.capacity()).isGreaterThan(1.2 * rate);
    assertThat(topology.executorsOf("store")).isLessThanOrEqualTo(2 + (int) (rate * 0.005 / 0.35));
  }

  @Test
  void thereIsNoFourthStep() throws Exception {
    topology.bolt("fetch", 1, 1, 100);

    tune(10_000, "fetch");

    assertThat(topology.resizes).hasSize(3);
    assertThat(topology.lines).last().asString().contains("last of 3 steps");
  }

  @Test
  void boltsThatMayCareGetTasksOnlyIfAllowed() throws Exception {
    topology.bolt("single", 1, 1, 5).keyedBolt("keyed", 2, 2, 10).bolt("shuffled", 2, 2, 10);

    tune(16, "single");
    assertThat(topology.resizes).isEmpty();
    assertThat(topology.lines).singleElement().asString().contains("'keyed'", "only if you allow");

    tune(16, "keyed");
    assertThat(topology.resizes).isEmpty();
    assertThat(topology.lines).last().asString().contains("'single'", "a single task");

    tune(16, "single", "keyed");
    assertThat(topology.executorsOf("keyed")).isEqualTo(16);
    assertThat(topology.executorsOf("source")).isEqualTo(1);
  }

  @Test
  void spareTasksNeedNoPermissionAndAreSharedEvenly() throws Exception {
    topology.keyedBolt("keyed", 1, 16, 10);

    tune(12);

    assertThat(topology.shape.sizeOf("keyed")).isEqualTo(new Shape.Size(8, 16, 0, null));
  }

  @Test
  void stepThatIsNoBetterIsUndone() throws Exception {
    topology.bolt("fetch", 2, 2, 10);
    topology.serviceLimit = 205;
    Shape before = topology.shape;

    tune(64);

    assertThat(topology.resizes).hasSize(2);
    assertThat(topology.shape).isEqualTo(before);
    assertThat(topology.kept).isEmpty();
    assertThat(topology.lines).last().asString().startsWith("Undone. It is no faster");
  }

  @Test
  void stepThatCannotBeMeasuredIsUndone() throws Exception {
    topology.bolt("fetch", 2, 2, 10);
    topology.beforeMeasuring =
        () -> {
          if (topology.executorsOf("fetch") > 2) {
            throw new RefusedException("'fetch' is still starting.");
          }
        };

    tune(64);

    assertThat(topology.executorsOf("fetch")).isEqualTo(2);
    assertThat(topology.lines).last().asString().contains("Undone", "still starting");
  }

  @Test
  void maxPendingRisesToFeedTheExecutors() throws Exception {
    topology.bolt("fetch", 32, 32, 10).maxPending(4);

    tune(32);

    assertThat(topology.capacity()).isGreaterThan(0.85 * 3200);
  }

  @Test
  void maxPendingOfOneStays() throws Exception {
    topology.bolt("fetch", 2, 2, 10).maxPending(1);

    tune(64);

    assertThat(topology.resizes).isEmpty();
    assertThat(topology.lines).anySatisfy(line -> assertThat(line).contains("in order"));
  }

  @Test
  void boltThatGrowsLeavesItsChainAndJoinsNoOther() throws Exception {
    topology.conf.put(GaleKeys.CHAIN, true);
    topology.bolt("fetch", 1, 1, 10).bolt("store", 1, 1, 10);

    Shape target = topology.tuner(8, "fetch", "store").propose().step().target();

    assertThat(target.sizeOf("fetch")).isEqualTo(new Shape.Size(8, 8, 0, false));
    assertThat(target.sizeOf("store")).isEqualTo(new Shape.Size(8, 8, 0, false));
  }

  @Test
  void oldProposalIsNotCarriedOutOnAnotherShape() throws Exception {
    Tuner tuner = topology.bolt("fetch", 2, 2, 10).tuner(64);
    Tuner.Proposal proposal = tuner.propose();
    topology.sleep(Duration.ofMinutes(5));
    topology.maxPending(7);

    assertThatThrownBy(() -> tuner.tune(proposal)).hasMessageContaining("Another command");
    assertThat(topology.resizes).isEmpty();
  }

  @Test
  void unknownComponentCannotBeAllowed() {
    topology.bolt("fetch", 2, 2, 10);

    assertThatThrownBy(() -> tune(64, "fecth")).hasMessageContaining("It has: fetch, source");
  }
}
