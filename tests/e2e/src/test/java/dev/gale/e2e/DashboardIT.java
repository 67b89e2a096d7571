package dev.gale.e2e;

import static dev.gale.e2e.Browser.eventually;
import static dev.gale.e2e.Web.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The REST API, the Prometheus endpoint and the dashboard of one embedded run. */
class DashboardIT {
  /** A component's name, which is also in its errors and its log. */
  private static final String MARKUP = "<b id=\"x\">a/b\\ü</b>";

  private static final String[] SECRETS = {"hunter2-db", "k3y-of-the-ledger", "s3cret-of-yaml"};

  @TempDir static Path dir;
  private static Browser browser;
  private static HttpServer otherSite;
  private static Gale gale;
  private static Web web;
  private static Web owner;
  private static String token;

  @BeforeAll
  static void startOnAPortThatIsTaken() throws Exception {
    browser = new Browser(dir.resolve("browser"));
    otherSite = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    otherSite.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("<p>Another site".getBytes(UTF_8));
          }
        });
    otherSite.start();
    String yaml = "ui.port: %d\nvault.secret: s3cret-of-yaml\nregion: north";
    gale =
        Gale.start(
            dir,
            "local",
            Gale.FIXTURES,
            "com.acme.Storefront",
            MARKUP,
            "--config",
            Files.writeString(
                dir.resolve("storm.yaml"), yaml.formatted(otherSite.getAddress().getPort())),
            "--override",
            Files.writeString(dir.resolve("ops.yaml"), "topology.message.timeout.secs: 600"));
    gale.awaitConsole("hundred: all acked", "ledger: all acked");
    web = new Web(gale.dashboard());
    token = gale.token();
    owner = web.with("Authorization", "Bearer " + token);
    eventually(() -> assertThat(web.json(rest("storefront")).toString()).contains("was refused"));
  }

  @AfterAll
  static void stop() {
    try (Browser first = browser;
        Gale second = gale) {
      otherSite.stop(0);
    }
  }

  @Test
  void summariesHaveStormsKeysAndTypes() throws Exception {
    JsonNode cluster = web.json("/api/v1/cluster/summary");
    assertFields(
        cluster,
        JsonNode::isInt,
        "supervisors topologies slotsTotal slotsUsed slotsFree tasksTotal executorsTotal");
    assertThat(cluster.path("stormVersion").asText()).isEqualTo("2.8.3");
    assertThat(cluster.path("slotsUsed").asInt()).isPositive();

    JsonNode supervisor = web.json("/api/v1/supervisor/summary").at("/supervisors/0");
    assertFields(supervisor, JsonNode::isTextual, "id host uptime version");
    assertThat(supervisor.path("slotsTotal")).isEqualTo(cluster.path("slotsTotal"));
    assertThat(web.json("/api/v1/nimbus/summary").at("/nimbuses/0/status").asText())
        .isEqualTo("Leader");

    JsonNode topology = web.json("/api/v1/topology/summary").at("/topologies/0");
    assertFields(topology, JsonNode::isTextual, "id encodedId name owner status uptime");
    assertFields(topology, JsonNode::isInt, "uptimeSeconds tasksTotal workersTotal executorsTotal");
    assertThat(topology.path("uptime").asText()).matches("(\\d+m )?\\d+s");
    assertThat(
            web.json("/api/v1/topology-workers/" + idOf("storefront"))
                .at("/hostPortList/0/port")
                .asInt())
        .isEqualTo(6700);
  }

  @Test
  void figuresAreExactAndComeByWindow() throws Exception {
    String page = rest("hundred");
    eventually(() -> assertThat(web.json(page).at("/spouts/0/acked").asInt()).isEqualTo(100));
    eventually(() -> assertThat(web.json(page).at("/bolts/0/executed").asInt()).isEqualTo(100));
    JsonNode topology = web.json(page + "?window=10800&sys=0");
    assertThat(topology.path("windowHint").asText()).isEqualTo("3h 0m 0s");
    assertThat(topology.path("msgTimeout").asInt()).isEqualTo(600);
    assertThat(topology.path("topologyStats").findValuesAsText("windowPretty"))
        .containsExactlyInAnyOrder("10m 0s", "3h 0m 0s", "1d 0h 0m 0s", "All time");
    assertFields(
        topology.at("/spouts/0"), count -> count.intValue() == 100, "emitted transferred acked");
    assertFields(topology.at("/bolts/0"), count -> count.intValue() == 100, "executed acked");

    JsonNode slow = web.json(rest("storefront") + "/component/look-up");
    assertThat(slow.path("componentType").asText()).isEqualTo("bolt");
    assertThat(slow.path("executorStats").findValuesAsText("id"))
        .hasSize(2)
        .allMatch(id -> id.matches("\\[\\d+-\\d+]"));
    assertThat(slow.at("/inputStats/0/component").asText()).isEqualTo("parse");
    Predicate<JsonNode> isPositiveText =
        figure ->
            figure.isTextual() && figure.asText().matches("\\d+\\.\\d{3}") && figure.asDouble() > 0;
    eventually(
        () ->
            assertFields(
                web.json(rest("storefront") + "/component/look-up").at("/boltStats/0"),
                isPositiveText,
                "capacity executeLatency processLatency"));
    assertFields(topology.at("/spouts/0"), isPositiveText, "completeLatency");

    // A scrape leaves out the figures of a topology that is slow to answer.
    eventually(
        () ->
            assertThat(web.get("/metrics").body().lines())
                .contains(
                    "gale_acked_total{component=\"numbers\",topology=\"hundred\",type=\"spout\"} 100.0",
                    "gale_topology_active{topology=\"storefront\"} 1.0",
                    "gale_executors{component=\"<b id=\\\"x\\\">a/b\\\\ü</b>\",topology=\"storefront\",type=\"bolt\"} 1.0"));
  }

  @Test
  void logLevelsAreSetAndBadInputIsExplained() throws Exception {
    String page = rest("storefront");
    String levels = "{\"namedLoggerLevels\": {\"acme\": {\"target_level\": %s, \"timeout\": 600}}}";
    JsonNode set = Web.json(owner.post(page + "/logconfig", levels.formatted("\"DEBUG\"")));
    assertThat(set.at("/namedLoggerLevels/acme/target_level").asText()).isEqualTo("DEBUG");
    Web.json(owner.post(page + "/logconfig", levels.formatted("null")));
    assertThat(web.json(page + "/logconfig").path("namedLoggerLevels")).isEmpty();

    assertRefused(owner.post(page + "/logconfig", "{"), 400, "not JSON");
    assertRefused(owner.post(page + "/kill/soon", ""), 400, "whole number");
    assertRefused(
        owner.post(
            page + "/rebalance/0", "{\"rebalanceOptions\": {\"executors\": {\"nobody\": 2}}}"),
        400,
        "no spout or bolt");
    assertRefused(web.get(page + "?window=5"), 400, "no window");
    assertRefused(web.get("/api/v1/topology/gone-1-1"), 404, "is not alive");
  }

  @Test
  void secretsAreMaskedEverywhere() throws Exception {
    String own = "/api/gale/topology/" + idOf("storefront");
    String component = "/component/" + URLEncoder.encode(MARKUP, UTF_8).replace("+", "%20");
    for (String path :
        List.of(
            "/api/v1/cluster/configuration",
            rest("storefront"),
            rest("storefront") + component,
            own + "/config",
            own + "/errors",
            own + "/logs")) {
      assertThat(web.json(path).toString()).as(path).contains("*****").doesNotContain(SECRETS);
    }
  }

  @Test
  void actionsNeedTheTokenAndOtherSitesGetNothing() throws Exception {
    String kill = rest("storefront") + "/kill/0";
    assertThat(Files.getPosixFilePermissions(gale.galeDir().resolve("ui-token")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertRefused(web.post(kill, ""), 401, "ui-token");
    assertRefused(web.with("Authorization", "Bearer wrong").post(kill, ""), 401, "ui-token");
    assertThat(owner.get(kill).statusCode()).isEqualTo(405);

    String site = "http://127.0.0.1:" + otherSite.getAddress().getPort();
    assertRefused(
        web.with("Origin", site, "Authorization", "Bearer " + token).post(kill, ""),
        403,
        "another origin");
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(web.origin()).getPort())) {
      socket
          .getOutputStream()
          .write("GET /metrics HTTP/1.0\r\nHost: example.test\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 403 ")
          .doesNotContain("storefront");
    }
    browser.open(site);
    String read = "return fetch(arguments[0]).then(answer => answer.text(), () => 'blocked')";
    assertThat(browser.run(read, web.origin() + "/metrics")).isEqualTo("blocked");
    assertThat(web.json(rest("storefront")).path("status").asText()).isEqualTo("ACTIVE");
  }

  @Test
  void dashboardShowsWhatIsSlowAndKeepsTextAsText() throws Exception {
    browser.open(web.origin());
    browser.click("td a", "storefront");
    browser.awaitText(".node.bottleneck .name", "look-up");
    browser.awaitText(".node.back-pressure .name", "parse");
    browser.awaitText(".edge.back-pressure title", "parse → look-up: shuffle");

    eventually(
        () ->
            assertThat(browser.texts(".edge .rate"))
                .hasSize(5)
                .allMatch(rate -> rate.matches("[1-9].*/s")));
    assertThat(browser.texts(".chart canvas")).hasSize(2);
    browser.awaitText(".title a[href*='/#/job/running/']", "Flink job");
    assertShows("overview", "td", MARKUP);
    assertShows("tasks", "td", MARKUP);
    assertShows("errors", ".error pre", MARKUP + " was refused with *****", "Storefront.java");
    assertShows("logs", ".log", MARKUP + " was refused with *****");
    assertShows(
        "config",
        "tbody tr",
        "db.password\"*****\"main or -c",
        "ledger.api.key\"*****\"totalscomponent",
        "region\"north\"storm.yaml",
        "topology.message.timeout.secs600--override");
    String files = "return performance.getEntriesByType('resource').map(file => file.name)";
    assertThat((List<?>) browser.run(files))
        .isNotEmpty()
        .allMatch(url -> url.toString().startsWith(web.origin()));
  }

  private static void assertShows(String tab, String selector, String... phrases) throws Exception {
    browser.click(".tabs a", tab);
    browser.awaitText(".tabs [aria-current=page]", tab);
    browser.awaitText(selector, phrases);
    assertThat(browser.texts("#x")).as("Markup that was parsed").isEmpty();
    browser.photograph(tab);
  }

  private static void assertFields(JsonNode object, Predicate<JsonNode> check, String keys) {
    assertThat(keys.split(" ", -1))
        .as(object.toString())
        .allMatch(key -> check.test(object.path(key)));
  }

  private static String rest(String name) throws Exception {
    return "/api/v1/topology/" + idOf(name);
  }

  private static String idOf(String name) throws Exception {
    return web.json("/api/v1/topology/summary").findValuesAsText("id").stream()
        .filter(id -> id.startsWith(name))
        .findFirst()
        .orElseThrow();
  }
}
