package dev.gale.e2e;

import static dev.gale.e2e.Web.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.Fixtures;
import dev.gale.server.Credentials;
import dev.gale.server.UiPort;
import dev.gale.server.UiToken;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets through to a server's UI, as its settings have it. */
class UiAccessIT {
  private static final String AUTHORIZER =
      "org.apache.storm.security.auth.authorizer.SimpleACLAuthorizer";

  @TempDir Path dir;

  @Test
  void unsafeOrImpossibleSettingsAreRefusedBeforeAnythingListens() throws Exception {
    UiToken token = new UiToken(dir.resolve("token"));
    assertThatThrownBy(() -> UiPort.ofServer(Map.of("ui.host", "0.0.0.0"), token))
        .hasMessageContainingAll("only on loopback", "ui.https.need.client.auth");
    assertThatThrownBy(() -> UiPort.ofServer(Map.of("ui.filter", "acme.Filter"), token))
        .hasMessageContaining("no servlet filters");
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> UiPort.ofServer(Map.of("ui.port", taken.getLocalPort()), token))
          .hasMessageContainingAll("Cannot listen", "change ui.port");
    }
    assertThat(UiPort.ofServer(Map.of("ui.port", -1), token)).isEmpty();
  }

  @Test
  void tokenThatOthersCouldReadIsReplaced() throws Exception {
    UiToken token = new UiToken(dir.resolve("token"));
    token.ensure();
    String first = Files.readString(token.file()).strip();
    assertThat(token.accepts(first)).isTrue();

    Files.setPosixFilePermissions(token.file(), PosixFilePermissions.fromString("rw-r--r--"));
    assertThat(token.accepts(first)).isFalse();
    assertThat(token.accepts(Files.readString(token.file()).strip())).isTrue();
  }

  @Test
  void authorizerClosesReadingAndActionsCanBeTurnedOff() throws Exception {
    var settings =
        Map.<String, Object>of(
            "ui.port", 0, "nimbus.authorizer", AUTHORIZER, "ui.actions.enabled", false);
    try (StagedUi ui = new StagedUi(dir.resolve("token"), settings)) {
      Web anyone = new Web(ui.port.address());
      Web owner =
          anyone.with("Authorization", "Bearer " + Files.readString(dir.resolve("token")).strip());
      assertRefused(anyone.get("/api/v1/topology/summary"), 401, "token");
      assertRefused(anyone.get("/metrics"), 401, "token");
      assertThat(owner.json("/api/v1/topology/summary").path("topologies").isArray()).isTrue();
      assertRefused(owner.post("/api/v1/topology/any/kill/0", ""), 403, "ui.actions.enabled");
    }
  }

  @Test
  void certificateNamesTheCallerToTheAuthorizer() throws Exception {
    Credentials files = new Credentials(dir);
    files.createKeyStore("ann.p12", "CN=ann");
    Map<String, Object> settings = new HashMap<>();
    settings.put("ui.https.port", Shell.freePort());
    settings.put("ui.https.need.client.auth", true);
    for (String store : List.of("keystore", "truststore")) {
      settings.put("ui.https." + store + ".path", dir.resolve("ann.p12").toString());
      settings.put("ui.https." + store + ".password", Credentials.PASSWORD);
    }
    settings.put("nimbus.authorizer", AUTHORIZER);
    settings.put(
        "storm.principal.tolocal", "org.apache.storm.security.auth.DefaultPrincipalToLocal");
    try (StagedUi ui = new StagedUi(dir.resolve("token"), settings)) {
      String hers = submit(ui, "hers", "{\"topology.users\": [\"CN=ann\"]}");
      String others = submit(ui, "others", "{}");
      Web ann = over(showing(dir.resolve("ann.p12")), ui);

      assertThat(ann.json(hers).path("user").asText()).isEqualTo("CN=ann");
      Web.json(ann.post(hers + "/deactivate", ""));
      assertThat(ann.json(hers).path("status").asText()).isEqualTo("INACTIVE");
      assertRefused(ann.get(others), 403, "not authorized");
      assertRefused(ann.post(others + "/kill/0", ""), 403, "not authorized for killTopology");
      assertRefused(ann.post("/api/gale/submit", ""), 401, "token");
      assertRefused(ann.get("/api/gale/submit"), 401, "token");
      assertRefused(ann.get("/api/gale/savepoints"), 401, "token");
      assertRefused(ann.get(others.replace("v1", "gale") + "/actions"), 403, "not authorized");
      assertRefused(
          ann.post(hers.replace("v1", "gale") + "/savepoint", "{\"directory\": \"/elsewhere\"}"),
          403,
          "useAnySavepointPath");
      assertThatThrownBy(() -> over(files.trusting("ann.p12"), ui).get(hers))
          .isInstanceOf(IOException.class);
    }
  }

  private static String submit(StagedUi ui, String name, String conf) throws Exception {
    ui.nimbus.submitTopology(name, "", conf, Fixtures.wordCount());
    return "/api/v1/topology/" + ui.nimbus.getTopologySummaryByName(name).get_id();
  }

  private static Web over(SSLContext tls, StagedUi ui) {
    return new Web(HttpClient.newBuilder().sslContext(tls).build(), ui.port.address(), List.of());
  }

  private static SSLContext showing(Path file) throws Exception {
    char[] password = Credentials.PASSWORD.toCharArray();
    KeyStore store = KeyStore.getInstance(file.toFile(), password);
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }
}
