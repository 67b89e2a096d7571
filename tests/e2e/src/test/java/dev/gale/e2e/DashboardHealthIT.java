package dev.gale.e2e;

import static dev.gale.e2e.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** What the dashboard says of real topologies that are unwell. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardHealthIT {
  @TempDir static Path dir;
  private static Browser browser;
  private static Gale gale;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(dir.resolve("browser"));
    gale =
        Gale.start(
            dir,
            "local",
            Gale.FIXTURES,
            "com.acme.Ailments",
            "-c",
            "ui.port=0",
            "unsaveable",
            "chained",
            "forgetful",
            "complaining",
            "sound");
    gale.awaitConsole("Dashboard: ", "'sound' is running");
  }

  @AfterAll
  static void stop() {
    try (Browser first = browser;
        Gale second = gale) {
      browser.assertNoScriptFailed();
    }
  }

  private static void open(String page) throws Exception {
    browser.open(gale.dashboard() + "/#/" + page);
  }

  @Test
  @Order(1)
  void firstLookHasPresentRatesAndThePastInTheCharts() throws Exception {
    Web web = new Web(gale.dashboard());
    String uptime = "/api/v1/topology/summary";
    eventually(
        () ->
            assertThat(web.json(uptime).findValues("uptimeSeconds"))
                .allMatch(seconds -> seconds.asInt() > 12));
    open("topology/sound");
    browser.awaitText(".chart .u-legend", "Emitted");

    assertThat(browser.texts(".tile strong").get(0)).matches("[1-9].*/s");
    assertThat(
            browser.run(
                "return fetch('api/gale/topology/' + location.hash.split('/')[2]).then(a => a.json()).then(t => t.history.length > 1)"))
        .isEqualTo(true);
    eventually(() -> assertThat(browser.texts(".u-value")).anyMatch(v -> v.matches("[1-9].*/s")));
  }

  @Test
  void listHasTheWorstFirstWithTheReason() throws Exception {
    open("");
    eventually(
        () ->
            assertThat(browser.texts("td .health"))
                .containsExactly("stuck", "failing tuples", "backed up", "healthy", "healthy"));
    browser.awaitText("tbody tr:first-child", "unsaveable", "'last' does not return");
    browser.awaitText(".tiles", "Healthy or idle2 of 5", "In trouble2", "Backed up1");
    browser.awaitText("head title", "2 in trouble");
    browser.photograph("list");
    browser.onAPhone(() -> browser.photograph("list-phone"));
  }

  @Test
  void boltThatHangsIsNamedWithItsStack() throws Exception {
    open("topology/unsaveable");
    browser.awaitText(".verdict.bad", "last: stuck", "callTheDatabase");
    browser.awaitText(".node.culprit", "last", "stuck");
    eventually(
        () ->
            assertThat(browser.texts(".culprit .figures"))
                .anyMatch(f -> f.matches(".*([6-9]\\d|100)% busy")));
    browser.photograph("stuck");
    browser.onAPhone(() -> browser.photograph("stuck-phone"));
  }

  @Test
  void savepointThatIsLeftSaysThatItGoesOn() throws Exception {
    open("topology/unsaveable");
    browser.signIn(gale.token());
    browser.confirm("Savepoint");
    browser.awaitText("dialog", "goes on if you close");
    browser.click("dialog button", "Close");
    browser.awaitText(".note", "A savepoint has been under way");
    browser.click("button", "Savepoint");
    browser.awaitText("dialog[open]", "goes on if you close");
    browser.reload();
    browser.awaitText(".note", "A savepoint has been under way");
  }

  @Test
  void timeoutsAreSteadilyRed() throws Exception {
    open("topology/forgetful");
    browser.awaitText(".verdict.bad", "last: failing tuples");
    await()
        .during(Duration.ofSeconds(6)) // Tuples time out in bursts, and the page asks thrice.
        .atMost(Duration.ofSeconds(7 + Gale.DEADLINE_SECONDS))
        .failFast(
            () -> {
              assertThat(browser.texts(".title .health.bad")).containsExactly("failing tuples");
              assertThat(browser.texts(".tile .bad")).anyMatch(rate -> rate.matches("[1-9].*/s"));
            })
        .until(() -> true);
  }

  @Test
  void chainIsShownAndItsSlowBoltBlamed() throws Exception {
    open("topology/chained");
    browser.awaitText(".verdict.warn", "last: backed up", "callTheDatabase");
    browser.awaitText(".edge.chained title", "relay → last: chained");
    browser.awaitText("tr.culprit", "bolt, chained to relay");
    assertThat(browser.texts(".node.bottleneck .name")).containsExactly("last");
    browser.photograph("chain");
  }

  @Test
  void stackTraceStaysOpenWhileNewErrorsCome() throws Exception {
    open("topology/complaining/errors");
    browser.awaitText(".error", "No price for");
    browser.click(".error strong", "last");
    browser.awaitText(".bar", "stands still");
    List<String> opened = browser.texts(".error[open] pre");
    eventually(() -> assertThat(browser.texts("button")).anyMatch(b -> b.matches("Show \\d.*")));

    assertThat(browser.texts(".error[open] pre")).hasSize(1).isEqualTo(opened);
    assertThat(browser.texts(".error[open] a[href*='/logs?at=']")).hasSize(1);
    browser.photograph("errors-held");
  }

  @Test
  void frozenServerIsToldAndItsFiguresAreMarkedAsOld() throws Exception {
    open("topology/sound");
    browser.awaitText(".title .health", "healthy");
    gale.signal("STOP");
    try {
      browser.awaitText("main > .outage", "does not answer", "What is shown is old");
      browser.awaitText(".stale .tiles", "Acked");
      browser.awaitText("head title", "sound (no answer)");
      browser.photograph("frozen-server");
    } finally {
      gale.signal("CONT");
    }
    browser.awaitNone(".outage, .stale");
  }
}
