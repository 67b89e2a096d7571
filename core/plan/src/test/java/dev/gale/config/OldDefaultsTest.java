package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.StormVersion;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OldDefaultsTest {
  private static final String HEAP = "worker.heap.memory.mb";
  private static final String TIMEOUT = "topology.message.timeout.secs";

  @ParameterizedTest
  @CsvSource({
    "0.9.4, topology.fall.back.on.java.serialization, true",
    "1.2.2, topology.fall.back.on.java.serialization, true",
    "1.2.4, topology.fall.back.on.java.serialization, false",
    "2.1.0, topology.fall.back.on.java.serialization, true",
    "2.4.0, topology.fall.back.on.java.serialization, false",
    "0.9.4, topology.receiver.buffer.size, 8",
    "0.10.0, topology.receiver.buffer.size, null",
    "0.10.0, nimbus.host, localhost",
    "1.x, nimbus.host, null",
    "1.x, topology.executor.send.buffer.size, 1024",
    "2.4.0, topology.executor.send.buffer.size, null",
    "2.4.0, storm.exhibitor.port, 8080",
    "0.9.4, topology.spout.wait.strategy, org.apache.storm.policy.WaitStrategyProgressive"
  })
  void eachStormHasItsOwn(String version, String key, String value) {
    assertThat(String.valueOf(seenBy(version).get(key))).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.9", "0.10", "1", "2.5"})
  void jarMaySubmitAllOfThem(String version) {
    Settings copied = Settings.of("The jar", seenBy(version));
    copied.checkTypes();
    assertThat(copied.misspellings()).isEmpty();
    assertThat(copied.values().toString()).doesNotContain("backtype");
  }

  @Test
  void copyHoldsOnlyTheDefaultsThatItsStormHadAndWhatTheJarChanged() {
    Map<String, Object> copy = seenBy("0.9.4");
    copy.put("topology.shellbolt.max.pending", 7);

    assertThat(submitted("0.9.4", copy))
        .doesNotContainKeys(HEAP, "worker.metrics", "topology.worker.max.heap.size.mb")
        .containsEntry(TIMEOUT, 30)
        .containsEntry("topology.shellbolt.max.pending", 7);
    assertThat(submitted("1.2.2", seenBy("1.2.2"))).containsEntry(HEAP, 768);
  }

  @Test
  void defaultValueThatWasNotCopiedIsAChoice() {
    assertThat(submitted("0.9.4", Map.of(HEAP, 768))).containsEntry(HEAP, 768);
  }

  private static Map<String, Object> seenBy(String version) {
    return OldDefaults.seenBy(StormVersion.parse(version).orElseThrow(), Utils.readDefaultConfig());
  }

  private static Map<String, Object> submitted(String version, Map<String, Object> conf) {
    Map<String, Object> received = Utils.parseJson(JSONValue.toJSONString(conf));
    OldSettings.behaveAs(StormVersion.parse(version).orElseThrow(), received);
    return received;
  }
}
