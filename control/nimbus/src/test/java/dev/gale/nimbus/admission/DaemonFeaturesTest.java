package dev.gale.nimbus.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import java.util.Optional;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DaemonFeaturesTest {
  private static Optional<String> check(Hosting hosting, String settings) {
    var conf = Utils.merge(Utils.readDefaultConfig(), Utils.parseJson(settings.replace('\'', '"')));
    return new DaemonFeatures(conf).check(hosting);
  }

  @ParameterizedTest
  @EnumSource
  void defaultsPassInSilence(Hosting hosting) {
    assertThat(check(hosting, "{'topology.workers': 2, 'topology.ras.constraints': []}")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "nimbus.topology.validator | 'com.acme.Strict'",
        "supervisor.run.worker.as.user | true",
        "storm.messaging.netty.tls.enable | true, 'topology.workers': 2",
        "storm.messaging.netty.authentication | true, 'topology.workers': 2",
        "nimbus.credential.renewers.classes | ['A'], 'topology.auto-credentials': ['A']"
      })
  void guardThatWouldBeLostIsRefused(String key, String value) {
    assertThatThrownBy(() -> check(Hosting.SESSION, "{'" + key + "': " + value + "}"))
        .isInstanceOf(RefusedException.class)
        .hasMessageStartingWith(key + " is set");
  }

  @Test
  void tlsIsNotMissedWhereNoTupleLeavesTheMachine() {
    String tls = "'storm.messaging.netty.tls.enable': true";
    assertThat(check(Hosting.SESSION, "{" + tls + "}")).isEmpty();
    assertThat(check(Hosting.LOCAL_CLUSTER, "{" + tls + ", 'topology.workers': 2}")).isEmpty();
  }

  @Test
  void placementRulesGetOneWarning() {
    assertThat(check(Hosting.DEDICATED, "{'topology.isolate.machines': 2, 'storm.scheduler': 'A'}"))
        .hasValueSatisfying(
            text -> assertThat(text).startsWith("storm.scheduler, topology.isolate.machines: no"));
  }
}
