package dev.gale.cli.cluster.machines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MembershipTest {
  private static Membership of(String seeds, String gales, String storms, String host) {
    Map<String, String> yaml = new HashMap<>();
    yaml.put("nimbus.seeds", seeds);
    yaml.put("gale.zookeeper.servers", gales);
    yaml.put("storm.zookeeper.servers", storms);
    return Membership.of(new SharedSettings(yaml), host);
  }

  @ParameterizedTest
  @CsvSource({
    "a b c, , , b, true, true",
    "a b c, , , d, false, false",
    "a b, a b c, , c, false, true",
    "a b, , z, a, true, false",
    "a, , , a, true, true"
  })
  void rolesFollowFromTheSharedFile(
      String seeds, String gales, String storms, String host, boolean master, boolean zooKeeper) {
    Membership membership = of(seeds, gales, storms, host);

    assertThat(membership.runsMaster()).isEqualTo(master);
    assertThat(membership.runsZooKeeper()).isEqualTo(zooKeeper);
  }

  @Test
  void aMachineFindsItselfAmongTheMasters() {
    assertThat(of("192.0.2.1 127.0.0.1 192.0.2.3", null, null, null).host()).isEqualTo("127.0.0.1");
  }

  @ParameterizedTest
  @CsvSource({
    ", , , a, nimbus.seeds",
    "a b, , , a, needs three machines",
    "a b c, a, , a, needs three machines",
    "a b c, a b c, z, a, not both",
    "a:6627, , z, a, with no port",
    "a, , , ../x, not a host name"
  })
  void aLayoutThatCannotWorkIsRefused(
      String seeds, String gales, String storms, String host, String cause) {
    assertThatThrownBy(() -> of(seeds, gales, storms, host)).hasMessageContaining(cause);
  }
}
