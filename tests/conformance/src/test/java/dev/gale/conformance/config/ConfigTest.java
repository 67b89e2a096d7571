package dev.gale.conformance.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;

/** The {@code layer.*} keys are also set by {@link ClusterSettings}. */
class ConfigTest extends ConformanceTest {
  private final Probe<Map<String, Object>> prepared = new Probe<>();
  private final Probe<Map<String, Object>> fromContext = new Probe<>();

  private ScriptedBolt reportingBolt() {
    Probe<Map<String, Object>> given = prepared;
    Probe<Map<String, Object>> context = fromContext;
    builder.setSpout("spout", Spouts.idle());
    return Bolts.acking()
        .onPrepare(
            task -> {
              given.add(new HashMap<>(task.conf()));
              context.add(new HashMap<>(task.context().getConf()));
            });
  }

  @Test
  void eachLayerBeatsTheOnesBelowIt() throws Exception {
    conf.put("layer.submitted", "submitted");
    conf.put("layer.command-line", "submitted");
    builder
        .setBolt(
            "bolt",
            reportingBolt()
                .setting("layer.component", "component")
                .setting("layer.fluent", "component"))
        .addConfiguration("layer.fluent", "fluent");
    submit();

    assertThat(prepared.awaitFirst())
        .containsEntry(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 32768)
        .containsEntry(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 600)
        .containsEntry("layer.cluster", "cluster")
        .containsEntry("layer.submitted", "submitted")
        .containsEntry("layer.command-line", "command-line")
        .containsEntry("layer.component", "component")
        .containsEntry("layer.fluent", "fluent");
    assertThat(fromContext.awaitFirst())
        .containsEntry("layer.component", "command-line")
        .doesNotContainKey("layer.fluent");
  }

  @Test
  void componentMayOverrideOnlySomeOfStormsOwnKeys() throws Exception {
    builder.setBolt(
        "bolt",
        reportingBolt()
            .setting(Config.TOPOLOGY_MAX_SPOUT_PENDING, 17)
            .setting(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT, 5)
            .setting(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 7)
            .setting(Config.TOPOLOGY_BOLTS_WATERMARK_EVENT_INTERVAL_MS, 9));
    submit();

    assertThat(prepared.awaitFirst())
        .containsEntry(Config.TOPOLOGY_MAX_SPOUT_PENDING, 17)
        .containsEntry(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT, 5)
        .containsEntry(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 600)
        .doesNotContainKey(Config.TOPOLOGY_BOLTS_WATERMARK_EVENT_INTERVAL_MS);
  }

  @Test
  void valuesHaveTheTypesThatJsonGivesThem() throws Exception {
    conf.put("small.long", 5L);
    conf.put("large.long", 1L << 40);
    conf.put("float", 1.5f);
    conf.put("list", List.of(1L, "two"));
    conf.put("map", Map.of("key", 3L));
    conf.put("null", null);
    builder.setBolt("bolt", reportingBolt().setting("component.long", 6L));
    submit();

    assertThat(prepared.awaitFirst())
        .containsEntry("small.long", 5)
        .containsEntry("large.long", 1L << 40)
        .containsEntry("float", 1.5d)
        .containsEntry("list", List.of(1, "two"))
        .containsEntry("map", Map.of("key", 3))
        .containsEntry("null", null)
        .containsEntry("component.long", 6);
  }

  @Test
  void nimbusAddsTheIdentityAndRemovesTheZooKeeperSecret() throws Exception {
    builder.setBolt("bolt", reportingBolt());
    RunningTopology topology = submit();

    Map<String, Object> seen = prepared.awaitFirst();
    assertThat(topology.id()).matches(topology.name() + "-\\d+-\\d{10}");
    assertThat(seen)
        .containsEntry(Config.STORM_ID, topology.id())
        .containsEntry(Config.TOPOLOGY_NAME, topology.name());
    assertThat(seen.get(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME)).isNull();
    assertThat(seen.get(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD)).isNull();
  }

  @Test
  void mapIsMutableAndSharedOnlyWithinAnExecutor() throws Exception {
    Probe<String> seen = new Probe<>();
    builder.setSpout("spout", Spouts.idle());
    builder
        .setBolt(
            "bolt",
            Bolts.acking()
                .onPrepare(
                    task ->
                        seen.add(task.index() + " after " + task.conf().put("last", task.index()))),
            2)
        .setNumTasks(4);
    submit();

    assertThat(seen.await(4))
        .containsExactlyInAnyOrder("0 after null", "1 after 0", "2 after null", "3 after 2");
  }
}
