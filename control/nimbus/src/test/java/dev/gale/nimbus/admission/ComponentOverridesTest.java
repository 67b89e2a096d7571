package dev.gale.nimbus.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.config.ComponentSettings;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.Fixtures;
import dev.gale.plan.Plan;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** The bolt "count" asks for 4 tasks in 2 executors. */
class ComponentOverridesTest {
  private static Plan plan(Object setting) throws InvalidTopologyException {
    var layers =
        new ConfigAssembly(Utils.readDefaultConfig(), Map.of(ComponentSettings.KEY, setting));
    String submitted = "{\"topology.max.task.parallelism\": 10, \"topology.max.spout.pending\": 5}";
    return new Admission(layers, ZooKeeperChoice.CONFIGURED, warning -> {})
        .admit("wc-1-1", "wc", submitted, Fixtures.wordCount());
  }

  private static Plan withExecutors(String name, Object count) throws InvalidTopologyException {
    return plan(Map.of(name, Map.of("executors", count)));
  }

  @Test
  void executorsGetTheTasksThatTheyNeedAndLoseNone() throws Exception {
    assertThat(withExecutors("count", 6).executorsOf("count")).hasSize(6);
    assertThat(withExecutors("count", 1).executorsOf("count"))
        .singleElement()
        .satisfies(executor -> assertThat(executor.tasks()).hasSize(4));
  }

  @Test
  void tasksCanBeMoreThanTheExecutorsNeed() throws Exception {
    assertThat(plan(Map.of("count", Map.of("executors", 3, "tasks", 9))).executorsOf("count"))
        .hasSize(3)
        .allSatisfy(executor -> assertThat(executor.tasks()).hasSize(3));
    assertThatThrownBy(() -> plan(Map.of("count", Map.of("tasks", 11))))
        .hasMessageContaining("11 tasks");
  }

  @Test
  void maxPendingReachesOneSpoutAndTheSettingNoComponent() throws Exception {
    Plan plan = plan(Map.of("words", Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 40)));

    assertThat(ComponentConf.of(plan, "words"))
        .hasEntrySatisfying(Config.TOPOLOGY_MAX_SPOUT_PENDING, n -> assertThat(n).hasToString("40"))
        .doesNotContainKey(ComponentSettings.KEY);
  }

  @Test
  void entryThatNamesATopologyHoldsOnlyForIt() throws Exception {
    assertThat(withExecutors("wc/count", 3).executorsOf("count")).hasSize(3);
    assertThat(withExecutors("other/count", 3).executorsOf("count")).hasSize(2);
  }

  @Test
  void whatWouldHaveNoEffectIsRefused() {
    assertThatThrownBy(() -> withExecutors("cuont", 3)).hasMessageContaining("count, words");
    assertThatThrownBy(() -> withExecutors("count", 11)).hasMessageContaining("parallelism is 10");
    assertThatThrownBy(() -> withExecutors("count", 0)).hasMessageContaining("1 or more");
    assertThatThrownBy(() -> withExecutors("count", "3")).hasMessageContaining("without quotes");
    assertThatThrownBy(() -> plan(Map.of("count", 3))).hasMessageContaining("must be a map");
    assertThatThrownBy(() -> plan(Map.of("count", Map.of("threads", 3))))
        .hasMessageContaining("but not threads");
  }
}
