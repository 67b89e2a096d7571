package dev.gale.serialized;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.storm.generated.Credentials;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class KerberosTicketsTest {
  private static Credentials holding(Object ticket) {
    return new Credentials(
        Map.of("TGT", Base64.getEncoder().encodeToString(Utils.javaSerialize(ticket))));
  }

  private static final class Handler implements InvocationHandler, Serializable {
    static final AtomicBoolean WAS_READ = new AtomicBoolean();

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return "";
    }

    private void readObject(ObjectInputStream in) {
      WAS_READ.set(true);
    }
  }

  @Test
  void onlyATicketReachesTheWorkers() throws Exception {
    KerberosPrincipal alice = new KerberosPrincipal("alice@EXAMPLE.COM");
    Date time = Date.from(Instant.EPOCH);
    InetAddress[] hosts = {InetAddress.getLoopbackAddress()};
    var ticket =
        new KerberosTicket(
            new byte[1],
            alice,
            alice,
            new byte[16],
            17,
            new boolean[32],
            time,
            time,
            time,
            time,
            hosts);
    try (GaleNimbus nimbus = new FakeCluster().newNimbus()) {
      nimbus.submitTopology("a", "", "{}", wordCount());

      assertThatCode(() -> nimbus.uploadNewCredentials("a", holding(ticket)))
          .doesNotThrowAnyException();
      assertThatThrownBy(() -> nimbus.uploadNewCredentials("a", holding(new HashMap<>())))
          .hasMessageContaining("no Kerberos ticket");
      Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, new Handler());
      for (Object other : List.of(time, proxy, new Handler(), new byte[1 << 20])) {
        assertThatThrownBy(() -> nimbus.uploadNewCredentials("a", holding(other)))
            .hasMessageContaining("no Kerberos ticket");
      }
      assertThat(Handler.WAS_READ).isFalse();
    }
  }
}
