package dev.gale.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.RefusedException;
import dev.gale.config.SettingSources;
import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.testing.FeederBatchSpout;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class ZooKeeperChoiceTest {
  private static final Map<String, Object> NAMED =
      Map.of("storm.zookeeper.servers", List.of("localhost"));
  private static final Map<String, Object> FOR_TRIDENT =
      Map.of("transactional.zookeeper.servers", List.of("zk"));
  private static final Map<String, Object> OWN =
      Map.of("storm.zookeeper.servers", List.of("127.0.0.1"), "storm.zookeeper.port", 99);

  private static StormTopology trident() {
    TridentTopology trident = new TridentTopology();
    trident.newStream("s", new FeederBatchSpout(List.of("n"))).peek(tuple -> {});
    return trident.build();
  }

  private static Map<String, Object> choose(
      Map<String, Object> operators, Map<String, Object> submitted, OptionalInt own) {
    return ZooKeeperChoice.of(operators, () -> own).settingsFor(submitted, trident());
  }

  @Test
  void namedOneIsKeptEvenIfItIsLocalhost() {
    assertThat(choose(NAMED, Map.of(), OptionalInt.of(99))).isEmpty();
    assertThat(choose(Map.of(), NAMED, OptionalInt.of(99))).isEmpty();
    assertThat(choose(FOR_TRIDENT, Map.of(), OptionalInt.empty())).isEmpty();
  }

  @Test
  void galesOwnReplacesStormsDefaultAlsoWhenTheJarSubmitsThat() {
    assertThat(choose(Map.of(), Map.of(), OptionalInt.of(99))).isEqualTo(OWN);
    assertThat(choose(Map.of(), Utils.readDefaultConfig(), OptionalInt.of(99))).isEqualTo(OWN);
  }

  @Test
  void theTlsOfSeveralMachinesGoesOnlyToATopologyWithNoZooKeeper() {
    Map<String, Object> tls = Utils.merge(OWN, Map.of("storm.zookeeper.ssl.enable", true));
    Map<String, Object> server = Map.of("gale.zookeeper.own", tls);

    assertThat(choose(server, Map.of(), OptionalInt.empty())).isEqualTo(tls);
    assertThat(choose(server, NAMED, OptionalInt.empty())).isEmpty();
    assertThat(choose(server, FOR_TRIDENT, OptionalInt.empty())).isEmpty();
  }

  @Test
  void tridentsServersDoNotGetThePortOfGalesOwn() {
    assertThat(choose(Map.of(), FOR_TRIDENT, OptionalInt.of(99)))
        .containsEntry("transactional.zookeeper.port", 2181);
  }

  @Test
  void oldJarThatSubmitsStormsDefaultsGetsGalesOwnToo() throws Exception {
    Map<String, Object> submitted =
        Utils.merge(Utils.readDefaultConfig(), Map.of("gale.storm.version", "1.2.2"));
    FakeCluster cluster = new FakeCluster();
    ZooKeeperChoice own = ZooKeeperChoice.of(Map.of(), () -> OptionalInt.of(99));
    try (var nimbus =
        new GaleNimbus(
            cluster,
            ClassPath.INHERITED,
            Utils.readDefaultConfig(),
            Map.of(),
            own,
            SettingSources.NONE)) {
      nimbus.submitTopology("old", "", JSONValue.toJSONString(submitted), trident());
      assertThat(nimbus.confByName("old").orElseThrow()).containsEntry("storm.zookeeper.port", 99L);
    }
  }

  @Test
  void withNoneOnlyTridentIsRefused() {
    assertThatThrownBy(() -> choose(Map.of(), Utils.readDefaultConfig(), OptionalInt.empty()))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("storm.zookeeper.servers");
    StormTopology plain = new StormTopology(Map.of(), Map.of(), Map.of());
    assertThat(ZooKeeperChoice.of(Map.of(), OptionalInt::empty).settingsFor(Map.of(), plain))
        .isEmpty();
  }
}
