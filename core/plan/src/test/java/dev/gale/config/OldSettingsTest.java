package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.StormVersion;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.Plan;
import dev.gale.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldSettingsTest {
  private static final String FALL_BACK = "topology.fall.back.on.java.serialization";

  @ParameterizedTest
  @CsvSource({
    "0.9.2-incubating, true, true",
    "0.10, true, true",
    "1.2.3, true, true",
    "1.2.4, true, false",
    "1.x, true, false",
    "2.1.0, true, true",
    "2.1.1, true, false",
    "2.5, true, false",
    "2.6.0, false, false",
    "2, false, false"
  })
  void eachStormGetsItsOwnNumbersAndFallBack(String version, boolean hasLongs, boolean fallsBack) {
    Map<String, Object> conf = new HashMap<>(Utils.parseJson("{\"sizes\": {\"small\": [1]}}"));
    OldSettings.behaveAs(StormVersion.parse(version).orElseThrow(), conf);
    conf.put("of.the.cluster", 30);
    OldSettings.restoreLongs(conf);

    Object one = hasLongs ? (Object) 1L : (Object) 1;
    assertThat(conf)
        .containsEntry("sizes", Map.of("small", List.of(one)))
        .containsEntry("of.the.cluster", 30);
    assertThat(conf.containsKey(FALL_BACK)).isEqualTo(fallsBack);
  }

  @Test
  void jarThatTurnsTheFallBackOffIsObeyed() {
    Map<String, Object> conf = new HashMap<>(Map.of(FALL_BACK, false));
    OldSettings.behaveAs(StormVersion.anyOf(0), conf);
    assertThat(conf).containsEntry(FALL_BACK, false);
  }

  @ParameterizedTest
  @CsvSource({
    "1.2.2, 50, WaitStrategyPark, 50000",
    "1.2.2, 1, WaitStrategyProgressive, 100",
    "2.4.0, 50, WaitStrategyProgressive, 100"
  })
  void spoutOfAnOldJarSleepsAsLongAsItSays(
      String version, int millis, String strategy, long parkMicros) {
    Plan plan =
        new Plans()
            .spout("words", 1)
            .plan(
                Map.of(
                    StormVersion.SETTING,
                    version,
                    "topology.sleep.spout.wait.strategy.time.ms",
                    millis));

    Map<String, Object> conf = ComponentConf.of(plan, "words");
    assertThat(conf)
        .containsEntry("topology.spout.wait.strategy", "org.apache.storm.policy." + strategy);
    assertThat(ObjectReader.getLong(conf.get("topology.spout.wait.park.microsec")))
        .isEqualTo(parkMicros);
  }

  @Test
  void classesAreRenamedInStormsSettingsAndNotInTheUsers() {
    Map<String, Object> today =
        OldSettings.translated(
            Map.of(
                "topology.kryo.register", List.of(Map.of("storm.trident.A", "backtype.storm.B")),
                "my.topic", "backtype.storm.news",
                "topology.spout.wait.strategy", "backtype.storm.spout.SleepSpoutWaitStrategy",
                "topology.sleep.spout.wait.strategy.time.ms", 5,
                "nimbus.host", "old"));

    assertThat(today)
        .containsEntry(
            "topology.kryo.register",
            List.of(Map.of("org.apache.storm.trident.A", "org.apache.storm.B")))
        .containsEntry("my.topic", "backtype.storm.news")
        .containsEntry("topology.spout.wait.strategy", "org.apache.storm.policy.WaitStrategyPark")
        .containsEntry("topology.spout.wait.park.microsec", 5000L)
        .containsEntry("nimbus.seeds", List.of("old"));
  }
}
