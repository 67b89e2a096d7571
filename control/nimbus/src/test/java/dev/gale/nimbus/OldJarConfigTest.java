package dev.gale.nimbus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.StormVersion;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.OldDefaults;
import dev.gale.config.Origins;
import dev.gale.nimbus.admission.DaemonFeatures;
import dev.gale.plan.Fixtures;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** What a server, which has only today's defaults.yaml, makes of a jar for Storm 0.9. */
class OldJarConfigTest {
  private static final String VERSION = "0.9.4";
  private static final String SEND_BUFFER = "topology.executor.send.buffer.size";

  @Test
  void componentsSeeTheDefaultsThatAreGoneAsTheClusters() throws Exception {
    Map<String, Object> conf = confAfterSubmitting(Map.of());

    assertThat(conf).containsEntry(SEND_BUFFER, 1024).containsEntry("nimbus.host", "localhost");
    assertThat(Origins.of(conf, SEND_BUFFER)).isEmpty();
    assertThat(new DaemonFeatures(conf).withoutEffect(Hosting.SESSION)).isEmpty();
  }

  @Test
  void copiedDefaultsBeatTheClusterOnlyWhereItsOwnStormHadThem() throws Exception {
    StormVersion version = StormVersion.parse(VERSION).orElseThrow();
    Map<String, Object> conf =
        confAfterSubmitting(OldDefaults.seenBy(version, Utils.readDefaultConfig()));

    assertThat(conf)
        .containsEntry("topology.fall.back.on.java.serialization", true)
        .containsEntry("topology.message.timeout.secs", 30L)
        .containsEntry("worker.heap.memory.mb", 2048);
    assertThat(new DaemonFeatures(conf).withoutEffect(Hosting.SESSION)).isEmpty();
  }

  private static Map<String, Object> confAfterSubmitting(Map<String, Object> own) throws Exception {
    FakeCluster cluster = new FakeCluster();
    Map<String, Object> clusterConf =
        Utils.merge(
            Utils.readDefaultConfig(),
            Map.of("worker.heap.memory.mb", 2048, "topology.message.timeout.secs", 90));
    String json = JSONValue.toJSONString(Utils.merge(own, Map.of(StormVersion.SETTING, VERSION)));
    try (GaleNimbus nimbus = new GaleNimbus(cluster, ClassPath.INHERITED, clusterConf, Map.of())) {
      nimbus.submitTopology("old", "", json, Fixtures.wordCount());
    }
    return cluster.jobs.get(0).submission.conf();
  }
}
