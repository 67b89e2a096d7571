package dev.gale.web.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.cluster.Hosting;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LagConnectionTest {
  private static final LagConnection APART = LagConnection.of(Map.of(), Hosting.DEDICATED);

  @Test
  void whatTheSpoutCarriesItselfIsUsed() {
    Map<String, Object> spout =
        Map.of(
            "config.bootstrap.servers", "kafka:9093",
            "config.security.protocol", "SASL_SSL",
            "config.sasl.mechanism", "SCRAM-SHA-256",
            "config.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"a\";",
            "config.ssl.truststore.certificates", "-----BEGIN",
            "config.interceptor.classes", "acme.Interceptor");

    assertThat(APART.settingsOf(spout)).hasSize(5).containsEntry("bootstrap.servers", "kafka:9093");
  }

  @ParameterizedTest
  @CsvSource({
    "ssl.keystore.location, /etc/server.p12",
    "ssl.engine.factory.class, acme.Factory",
    "sasl.oauthbearer.token.endpoint.url, file:///etc/token",
    "sasl.jaas.config, com.sun.security.auth.module.Krb5LoginModule required useTicketCache=true;"
  })
  void whatNamesTheServersOwnNeedsTheOperatorsWord(String key, String value) {
    Map<String, Object> spout = Map.of("config." + key, value);
    Map<String, Object> vouching = Map.of("ui.spout.lag.trusted", List.of(value));

    assertThatThrownBy(() -> APART.settingsOf(spout))
        .hasMessageContainingAll(key, "ui.spout.lag.trusted")
        .hasMessageNotContaining(value);
    assertThat(LagConnection.of(vouching, Hosting.SESSION).settingsOf(spout)).containsKey(key);
    assertThat(LagConnection.of(Map.of(), Hosting.EMBEDDED).settingsOf(spout)).containsKey(key);
  }

  @Test
  void serversOwnLoginGoesToNoBrokerThatATopologyNames() {
    Map<String, Object> spout =
        Map.of("config.bootstrap.servers", "kafka:9093", "config.security.protocol", "sasl_ssl");

    assertThatThrownBy(() -> APART.settingsOf(spout)).hasMessageContaining("own JAAS login");
  }
}
