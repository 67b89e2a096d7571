package dev.gale.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.flink.Target;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HadoopTest {
  @TempDir Path folder;

  private Hadoop logIn(Map<String, String> yarnSite) throws Exception {
    Configuration site = new Configuration(false);
    yarnSite.forEach(site::set);
    SiteFiles.save(site, folder.resolve("yarn-site.xml"));
    return Hadoop.logIn(Map.of(), Map.of("HADOOP_CONF_DIR", folder.toString()));
  }

  @Test
  void asksForTheConfigFolder() {
    assertThatThrownBy(() -> Hadoop.logIn(Map.of(), Map.of()))
        .hasMessageContaining("HADOOP_CONF_DIR is not set");
    assertThatThrownBy(() -> Hadoop.logIn(Map.of(), Map.of("HADOOP_CONF_DIR", folder.toString())))
        .hasMessageContainingAll(folder.toString(), "no yarn-site.xml");
  }

  @Test
  void namesAResourceManagerThatDoesNotAnswer() throws Exception {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "127.0.0.1:" + deaf.getLocalPort();
      Hadoop hadoop = logIn(Map.of("yarn.resourcemanager.address", address));
      var settings = new Target.Settings(Map.of(), null, folder, folder, step -> {});
      assertThatThrownBy(() -> YarnScheduler.connect(hadoop, settings))
          .hasMessageContainingAll("ResourceManager at " + address, "Connection refused");
    }
  }

  @Test
  void kerberosNeedsAKeytab() {
    YarnConfiguration site = new YarnConfiguration();
    var options = new org.apache.flink.configuration.Configuration();
    new Hadoop(site).requireLastingLogin(options);
    site.set("hadoop.security.authentication", "kerberos");

    assertThatThrownBy(() -> new Hadoop(site).requireLastingLogin(options))
        .hasMessageContaining("security.kerberos.login.keytab");
    options.setString("security.kerberos.login.keytab", "/etc/ann.keytab");
    new Hadoop(site).requireLastingLogin(options);
  }

  @Test
  void isOneHostOnlyIfEveryResourceManagerIsOnLoopback() throws Exception {
    assertThat(logIn(Map.of("yarn.resourcemanager.hostname", "127.0.0.1")).isOneHost()).isTrue();
    Hadoop pair =
        logIn(
            Map.of(
                "yarn.resourcemanager.ha.enabled", "true",
                "yarn.resourcemanager.ha.rm-ids", "a,b",
                "yarn.resourcemanager.hostname.a", "127.0.0.1",
                "yarn.resourcemanager.hostname.b", "192.0.2.1"));
    assertThat(pair.isOneHost()).isFalse();
    assertThat(pair.resourceManagerName()).isEqualTo("127.0.0.1:8032 or 192.0.2.1:8032");
    assertThatThrownBy(() -> pair.openStorage(null))
        .hasMessageContainingAll("gale.storage.dir", "other hosts cannot reach it");
  }
}
