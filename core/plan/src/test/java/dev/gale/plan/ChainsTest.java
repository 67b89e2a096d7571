package dev.gale.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.config.GaleKeys;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;

class ChainsTest {
  private static final Map<String, Object> ALL =
      Map.of(GaleKeys.CHAIN, true, Config.TOPOLOGY_WORKERS, 4);

  private static Plans line(int executors) {
    return new Plans()
        .spout("s", executors)
        .bolt("b", executors, executors, "s")
        .bolt("a", executors, executors, "b");
  }

  @Test
  void nothingIsChainedUnasked() {
    assertThat(line(1).plan(Map.of()).chains().around("b")).containsExactly("b");
  }

  @Test
  void followersGoToTheWorkersOfTheirHeadsAndNeedNoneOfTheirOwn() {
    Plan plan = line(3).plan(ALL);

    assertThat(plan.chains().around("b")).containsExactly("s", "b", "a");
    assertThat(plan.workers()).isEqualTo(3);
    assertThat(plan.executorsOf("s")).extracting(PlannedExecutor::worker).containsExactly(0, 1, 2);
    for (PlannedExecutor spout : plan.executorsOf("s")) {
      assertThat(plan.followerOf(spout).flatMap(plan::followerOf))
          .map(PlannedExecutor::worker)
          .contains(spout.worker());
    }
  }

  @Test
  void edgesThatDoNotAllowItStayApartAndSayWhy() {
    Chains chains =
        new Plans()
            .spout("s", 1)
            .spout("t", 1)
            .bolt("first", 1, 1, "s")
            .bolt("second", 1, 1, "s")
            .bolt("join", 1, 1, "s", "t")
            .bolt("wide", 2, 2, "t")
            .bolt("loop", 1, 1, "t", "loop")
            .bolt("exit", 1, 1, "loop")
            .plan(ALL)
            .chains();

    String follower = chains.followerOf("s").orElseThrow();
    assertThat(chains.obstacleTo(follower.equals("first") ? "second" : "first"))
        .contains("'" + follower + "' follows 's' already");
    assertThat(chains.obstacleTo("join")).contains("it takes tuples from several components");
    assertThat(chains.obstacleTo("wide")).contains("it has 2 executors and 't' has 1");
    assertThat(chains.obstacleTo("exit")).contains("'loop' is part of a loop");
    assertThat(Stream.of("join", "wide", "loop", "exit"))
        .allMatch(bolt -> chains.leaderOf(bolt).isEmpty());
  }

  @Test
  void spoutThatMustOutliveARollbackLeadsNone() {
    Plan plan = line(1).plan(Map.of(GaleKeys.CHAIN, true, GaleKeys.CHECKPOINT_ACKS, true));

    assertThat(plan.chains().around("b")).containsExactly("b", "a");
  }
}
