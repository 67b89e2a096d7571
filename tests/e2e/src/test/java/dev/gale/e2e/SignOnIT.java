package dev.gale.e2e;

import static dev.gale.e2e.Web.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.Fixtures;
import dev.gale.server.UiPort;
import dev.gale.server.UiToken;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dashboard behind a single-sign-on proxy. The tokens are made with the JDK alone. */
class SignOnIT {
  private static final String CLAIMS =
      "{\"iss\":\"https://login.test\",\"aud\":\"gale\",\"exp\":4102444800,\"email\":\"USER\"}";
  private static final Map<String, Object> settings = new HashMap<>();

  @TempDir static Path dir;
  private static KeyPair provider;
  private static StagedUi ui;
  private static String orders;

  @BeforeAll
  static void serve() throws Exception {
    provider = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    BigInteger modulus = ((RSAPublicKey) provider.getPublic()).getModulus();
    String keys = "{\"keys\":[{\"kty\":\"RSA\",\"e\":\"AQAB\",\"n\":\"%s\"}]}";
    Path jwks =
        Files.writeString(dir.resolve("jwks.json"), keys.formatted(base64(modulus.toByteArray())));
    settings.put("ui.port", 0);
    settings.put("gale.sso.jwks", jwks.toString());
    settings.put("gale.sso.issuer", "https://login.test");
    settings.put("gale.sso.audience", "gale");
    settings.put("gale.sso.principal", "CN={email}");
    settings.put(
        "nimbus.authorizer", "org.apache.storm.security.auth.authorizer.SimpleACLAuthorizer");
    settings.put(
        "storm.principal.tolocal", "org.apache.storm.security.auth.DefaultPrincipalToLocal");
    settings.put("nimbus.admins", List.of("CN=root@acme"));
    ui = new StagedUi(dir.resolve("token"), settings);
    String conf =
        "{\"topology.users\":[\"CN=ann@acme\"],\"topology.readonly.users\":[\"CN=vic@acme\"]}";
    ui.nimbus.submitTopology("orders", "", conf, Fixtures.wordCount());
    orders = "/api/v1/topology/" + ui.nimbus.getTopologySummaryByName("orders").get_id();
  }

  @AfterAll
  static void stop() {
    ui.close();
  }

  @Test
  void viewersReadAndOwnersAndAdminsAct() throws Exception {
    assertThat(as("vic@acme").json(orders).path("user").asText()).isEqualTo("CN=vic@acme");
    assertRefused(as("vic@acme").post(orders + "/deactivate", ""), 403, "not authorized");
    assertRefused(as("eve@acme").get(orders), 403, "not authorized");
    assertRefused(new Web(ui.port.address()).get(orders), 401, "token");

    Web.json(as("ann@acme").post(orders + "/deactivate", ""));
    assertThat(as("ann@acme").json(orders).path("status").asText()).isEqualTo("INACTIVE");
    Web.json(as("root@acme").post(orders + "/activate", ""));
    assertThat(with(ui.token()).json(orders).path("status").asText()).isEqualTo("ACTIVE");
  }

  @Test
  void onlyThoseWhoMayReadATopologyAreToldWhyItIsUnwell() throws Exception {
    String reason = "/0/health/reason";

    assertThat(as("eve@acme").json("/api/gale/topologies").at(reason).asText())
        .startsWith("Only those who may read");
    for (Web reader : List.of(as("vic@acme"), with(ui.token()))) {
      assertThat(reader.json("/api/gale/topologies").at(reason).asText())
          .isNotEmpty()
          .doesNotStartWith("Only those who may read");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "login.test, other.test, iss",
    "'\"gale\"', '\"wiki\"', aud",
    "4102444800, 946684800, Expired",
    "'\"exp\"', '\"nbx\"', exp",
    "email, name, email"
  })
  void tokenForAnotherUseIsRefused(String right, String wrong, String cause) throws Exception {
    String claims = CLAIMS.replace("USER", "root@acme").replace(right, wrong);

    assertRefused(with(signed(claims, provider)).get(orders), 403, cause);
  }

  @Test
  void tokenThatTheProviderHasNotSignedIsRefused() throws Exception {
    String claims = CLAIMS.replace("USER", "root@acme");
    KeyPair other = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    String unsigned = base64("{\"alg\":\"none\"}") + "." + base64(claims) + ".";

    for (String token : List.of(signed(claims, other), unsigned, "nonsense")) {
      assertRefused(with(token).get(orders), 403, "sign-on token is refused");
    }
  }

  @Test
  void theProxysNameIsAcceptedAndAnotherSitesPageIsNot() throws Exception {
    String request =
        "GET %s HTTP/1.0\r\nHost: gale.test\r\nOrigin: %s\r\nAuthorization: Bearer %s\r\n\r\n";
    String token = signed(CLAIMS.replace("USER", "ann@acme"), provider);
    int port = URI.create(ui.port.address()).getPort();

    assertThat(Exposure.exchange(port, request.formatted(orders, "https://gale.test", token)))
        .contains(" 200 ");
    assertThat(Exposure.exchange(port, request.formatted(orders, "https://evil.test", token)))
        .contains(" 403 ");
  }

  @ParameterizedTest
  @CsvSource({
    "nimbus.authorizer, , needs nimbus.authorizer",
    "gale.sso.audience, , needs gale.sso.audience",
    "gale.sso.jwks, http://login.test/keys, https URL",
    "gale.sso.principal, email, in braces"
  })
  void unsafeSettingsAreRefusedAtTheStart(String key, String value, String cause) {
    Map<String, Object> changed = new HashMap<>(settings);
    changed.put(key, value);

    assertThatThrownBy(() -> UiPort.ofServer(changed, new UiToken(dir.resolve("token"))))
        .hasMessageContaining(cause);
  }

  private static Web as(String email) throws GeneralSecurityException {
    return with(signed(CLAIMS.replace("USER", email), provider));
  }

  private static Web with(String token) {
    return new Web(ui.port.address()).with("Authorization", "Bearer " + token);
  }

  private static String signed(String claims, KeyPair key) throws GeneralSecurityException {
    String content = base64("{\"alg\":\"RS256\"}") + "." + base64(claims);
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(key.getPrivate());
    signature.update(content.getBytes(UTF_8));
    return content + "." + base64(signature.sign());
  }

  private static String base64(String text) {
    return base64(text.getBytes(UTF_8));
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
