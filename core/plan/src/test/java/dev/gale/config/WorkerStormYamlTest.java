package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkerStormYamlTest {
  @Test
  void hasTheClustersSettingsAndTheZooKeeperInUseButNotWhatMakesOneTopology() {
    Map<String, Object> cluster =
        Map.of("shop.name", "corner", "topology.debug", true, "nimbus.thrift.port", 0);
    Map<String, Object> submitted = Map.of("topology.workers", 2);
    Map<String, Object> conf = new HashMap<>(cluster);
    conf.putAll(submitted);
    conf.putAll(Map.of("storm.id", "a-1-1", "storm.zookeeper.port", 2000));
    Origins.noteLayers(conf, cluster, submitted, Map.of());

    assertThat(WorkerStormYaml.settingsFrom(conf))
        .isEqualTo(
            Map.of("shop.name", "corner", "topology.debug", true, "storm.zookeeper.port", 2000));
  }
}
