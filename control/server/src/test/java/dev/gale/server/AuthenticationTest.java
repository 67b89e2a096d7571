package dev.gale.server;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.server.Credentials.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.HealthCall;
import dev.gale.plan.Fixtures;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Storm's own client against each transport, on loopback. */
class AuthenticationTest {
  private static final String AUTH = "org.apache.storm.security.auth.";
  private static final String TRANSPORT = "storm.thrift.transport";
  private static final String TLS = "nimbus.thrift.tls.";
  private static final Map<String, Object> NO_AUTHENTICATION =
      Map.of(TRANSPORT, AUTH + "SimpleTransportPlugin", "nimbus.thrift.client.use.tls", false);

  @TempDir Path directory;

  private final Map<String, Object> conf = new HashMap<>();

  @Test
  void otherAddressIsRefusedUnlessEveryPortAuthenticates() throws Exception {
    InetAddress any = InetAddress.getByName("0.0.0.0");
    conf.putAll(Utils.readDefaultConfig());
    assertUnsafe(any, "nimbus.thrift.port has no authentication");
    conf.put(TRANSPORT, AUTH + "plain.PlainSaslTransportPlugin");
    assertUnsafe(any, "checks no password");

    conf.putAll(NO_AUTHENTICATION);
    conf.putAll(stores("server", "a.p12", "a.p12"));
    conf.put(TLS + "port", 6628);
    assertUnsafe(any, "nimbus.thrift.port has no authentication");
    conf.put(TLS + "server.only", true);
    assertThat(Transports.configuredIn(conf, any)).hasSize(1);
    conf.put(TLS + "client.auth.required", false);
    assertUnsafe(any, "nimbus.thrift.tls.port has no authentication");
  }

  @Test
  void authorizerWithoutAuthenticationIsRefused() {
    conf.put("nimbus.authorizer", AUTH + "authorizer.SimpleACLAuthorizer");
    assertThatThrownBy(() -> new TestServer(conf)).hasMessageContaining("who is calling");
  }

  @Test
  void digestChecksPasswordsAndTheAuthorizerGuardsTopologiesAndBlobs() throws Exception {
    conf.put("storm.blobstore.acl.validation.enabled", true);
    try (TestServer server = serverWithGroups(Map.of());
        NimbusClient annsClient = server.connect(files().digestLogin("ann", "a"));
        NimbusClient bobsClient = server.connect(files().digestLogin("bob", "b"))) {
      assertShutOut(server, files().digestLogin("ann", "b"));
      assertShutOut(server, NO_AUTHENTICATION);
      Nimbus.Iface ann = annsClient.getClient();
      Nimbus.Iface bob = bobsClient.getClient();

      TestServer.submit(ann, "a");
      assertThat(bob.getTopologySummaryByName("a").get_owner()).isEqualTo("ann");
      String id = bob.getTopologySummaryByName("a").get_id();
      assertThatThrownBy(() -> bob.killTopology("a")).isInstanceOf(AuthorizationException.class);
      assertThatThrownBy(() -> bob.getTopologyConf(id)).isInstanceOf(AuthorizationException.class);
      assertThatThrownBy(() -> bob.getLogConfig(id)).hasMessageContaining("not authorized");
      assertThatThrownBy(() -> bob.activate("b")).isInstanceOf(NotAliveException.class);
      assertThat(ann.getTopologyInfoByName("a").get_status()).isEqualTo("ACTIVE");
      assertOnlyAdminsNameAnySavepointPath(ann);
      ann.killTopologyWithOpts("a", after(0));

      Fixtures.createBlob(ann, "k", new byte[1]);
      assertThatThrownBy(() -> bob.beginBlobDownload("k"))
          .isInstanceOf(AuthorizationException.class);
      ann.setBlobMeta(
          "k", new SettableBlobMeta(List.of(BlobStoreAclHandler.parseAccessControl("u:bob:r"))));
      assertThat(bob.beginBlobDownload("k").get_data_size()).isEqualTo(1);
      assertThatThrownBy(() -> bob.deleteBlob("k")).isInstanceOf(AuthorizationException.class);
    }
  }

  private TestServer serverWithGroups(Map<String, Object> members) throws Exception {
    conf.put(TRANSPORT, AUTH + "digest.DigestSaslTransportPlugin");
    conf.put("nimbus.authorizer", AUTH + "authorizer.SimpleACLAuthorizer");
    conf.put("storm.group.mapping.service", AUTH + "FixedGroupsMapping");
    conf.put("storm.group.mapping.service.params", Map.of("storm.fixed.group.mapping", members));
    conf.putAll(files().jaas("StormServer { Digest required user_ann=\"a\" user_bob=\"b\"; };"));
    return new TestServer(conf);
  }

  @Test
  void groupsAloneDecideWhoMaySubmit() throws Exception {
    conf.put("nimbus.groups", List.of("staff"));
    try (TestServer server = serverWithGroups(Map.of("ann", Set.of("staff")));
        NimbusClient ann = server.connect(files().digestLogin("ann", "a"))) {
      TestServer.submit(ann.getClient(), "a");

      assertThatThrownBy(() -> server.connect(files().digestLogin("bob", "b")))
          .isInstanceOf(NimbusLeaderNotFoundException.class);
    }
  }

  @Test
  void secretsArtifactsAndCausesOfTroubleStayWithTheirOwner() throws Exception {
    try (TestServer server = serverWithGroups(Map.of());
        NimbusClient annsClient = server.connect(files().digestLogin("ann", "a"));
        NimbusClient bobsClient = server.connect(files().digestLogin("bob", "b"))) {
      Nimbus.Iface ann = annsClient.getClient();
      Nimbus.Iface bob = bobsClient.getClient();
      Fixtures.createBlob(ann, "dep-lib.jar", Fixtures.jarOf("lib"));
      StormTopology topology = Fixtures.wordCount();
      topology.add_to_dependency_artifacts("dep-lib.jar");
      Map<String, Object> own =
          Map.of(
              "db.password",
              "hunter2",
              "storm.zookeeper.auth.payload",
              "ann:hunter2",
              "topology.readonly.users",
              List.of("bob"));
      ann.submitTopology(
          "shared",
          TestServer.upload(ann, Fixtures.jarOf("own")),
          JSONValue.toJSONString(own),
          topology);
      String id = ann.getTopologySummaryByName("shared").get_id();

      assertThat(Utils.parseJson(ann.getTopologyConf(id))).containsEntry("db.password", "hunter2");
      assertThat(bob.getTopologyConf(id)).contains("db.password").doesNotContain("hunter2");
      assertThat(bob.getTopologyPageInfo(id, ":all-time", false).get_topology_conf())
          .contains("db.password")
          .doesNotContain("hunter2");
      RebalanceOptions claim = new RebalanceOptions();
      claim.set_topology_conf_overrides("{\"topology.gale.origins\": {}}");
      assertThatThrownBy(() -> ann.rebalance("shared", claim)).asString().contains("cannot change");

      String jar = TestServer.upload(bob, Fixtures.jarOf("own"));
      assertThatThrownBy(() -> bob.submitTopology("b", jar, "{}", topology))
          .asString()
          .contains("a blob that ann wrote");

      TestServer.submit(ann, "own");
      assertThat(verdictOn("own", ann).health().isWell()).isFalse();
      assertThat(verdictOn("own", bob).health()).isEqualTo(verdictOn("own", ann).health());
      assertThat(verdictOn("own", bob).reason())
          .startsWith("Only those who may read")
          .isNotEqualTo(verdictOn("own", ann).reason());
      assertThat(verdictOn("shared", bob).reason()).isEqualTo(verdictOn("shared", ann).reason());
    }
  }

  private static Verdict verdictOn(String name, Nimbus.Iface user) throws Exception {
    return HealthCall.send(user, name).topologies().get(0).verdict();
  }

  private static void assertOnlyAdminsNameAnySavepointPath(Nimbus.Iface user) throws Exception {
    String jar = TestServer.upload(user, Fixtures.jarOf("own"));
    assertThatThrownBy(
            () ->
                user.submitTopology(
                    "b", jar, "{\"gale.from.savepoint\": \"/elsewhere\"}", Fixtures.wordCount()))
        .asString()
        .contains("not authorized for useAnySavepointPath");
    assertThatThrownBy(
            () ->
                GaleCall.send(
                    user, GaleCall.Kind.SAVEPOINT, "a", Map.of("directory", "/elsewhere")))
        .asString()
        .contains("not authorized for useAnySavepointPath");
  }

  @Test
  void mutualTlsLetsInOnlyATrustedCertificate() throws Exception {
    files().createKeyStore("trusted.p12", "CN=ann, O=Acme");
    files().createKeyStore("other.p12", "CN=eve");
    conf.putAll(stores("server", "trusted.p12", "trusted.p12"));
    conf.put(TLS + "server.only", true);
    conf.put("nimbus.thrift.client.use.tls", true);
    try (TestServer server = new TestServer(conf);
        NimbusClient ann = server.connect(stores("client", "trusted.p12", "trusted.p12"))) {
      TestServer.submit(ann.getClient(), "a");
      assertThat(server.cluster.last().submission.conf())
          .containsEntry("topology.submitter.principal", "CN=ann, O=Acme")
          .doesNotContainValue(PASSWORD);
      try (NimbusClient again = server.connect(stores("client", "trusted.p12", "trusted.p12"))) {
        BadCallsTest.assertRefusesDeclaredText(again.getClient(), 50 << 20);
      }

      Map<String, Object> stranger = stores("client", "other.p12", "trusted.p12");
      assertShutOut(server, stranger);
      stranger.put(TLS + "client.auth.required", false); // So it shows no certificate.
      assertShutOut(server, stranger);
      assertShutOut(server, NO_AUTHENTICATION);
    }
  }

  @Test
  void kerberosLetsInAPrincipalButNotAsSomeoneElse() throws Exception {
    SimpleKdcServer kdc = new SimpleKdcServer();
    kdc.setWorkDir(directory.toFile());
    kdc.setKdcHost("127.0.0.1");
    kdc.setAllowUdp(false);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      kdc.setKdcTcpPort(free.getLocalPort());
    }
    kdc.init();
    kdc.start();
    try {
      Path keytab = directory.resolve("keytab");
      kdc.createAndExportPrincipals(keytab.toFile(), "storm/localhost", "ann");
      String section =
          """
          %s { com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true
            refreshKrb5Config=true keyTab="%s" principal="%s@EXAMPLE.COM" serviceName="storm"; };
          """;
      conf.put(TRANSPORT, AUTH + "kerberos.KerberosSaslTransportPlugin");
      conf.put("storm.principal.tolocal", AUTH + "KerberosPrincipalToLocal");
      conf.put("gale.server.host", "localhost");
      conf.putAll(
          files()
              .jaas(
                  section.formatted("StormServer", keytab, "storm/localhost")
                      + section.formatted("StormClient", keytab, "ann")));
      try (TestServer server = new TestServer(conf);
          NimbusClient ann = server.connect(Map.of())) {
        TestServer.submit(ann.getClient(), "a");
        assertThat(ann.getClient().getTopologySummaryByName("a").get_owner()).isEqualTo("ann");
        assertShutOut(server, Map.of("storm.doAsUser", "bob@EXAMPLE.COM"));
        assertShutOut(server, NO_AUTHENTICATION);
      }
    } finally {
      kdc.stop();
      System.clearProperty("java.security.krb5.conf");
    }
  }

  private Credentials files() {
    return new Credentials(directory);
  }

  private void assertUnsafe(InetAddress address, String message) {
    assertThatThrownBy(() -> Transports.configuredIn(conf, address))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(message);
  }

  private static void assertShutOut(TestServer server, Map<String, Object> clientConf) {
    assertThatThrownBy(() -> server.connect(clientConf))
        .isInstanceOf(NimbusLeaderNotFoundException.class);
  }

  private Map<String, Object> stores(String side, String keys, String trusted) {
    return new HashMap<>(
        Map.of(
            TLS + side + ".keystore.path",
            directory.resolve(keys).toString(),
            TLS + side + ".keystore.password",
            PASSWORD,
            TLS + side + ".truststore.path",
            directory.resolve(trusted).toString(),
            TLS + side + ".truststore.password",
            PASSWORD));
  }
}
