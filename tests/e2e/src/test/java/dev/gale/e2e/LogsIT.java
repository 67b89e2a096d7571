package dev.gale.e2e;

import static dev.gale.e2e.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code gale logs} and the Logs tab, while a topology runs and after it. */
class LogsIT {
  private static final String MAIN = "com.acme.Chatter";
  private static final String LAST_LINE = "Line 1500 of 1500";
  private static final String REFUSAL = "Refused customer with *****";

  @TempDir Path dir;

  private static String find(String regex, String text) {
    Matcher found = Pattern.compile(regex).matcher(text);
    assertThat(found.find()).as(text).isTrue();
    return found.group(1);
  }

  private static void assertIsWhole(String log) {
    assertThat(log)
        .contains("customer with *****</b>", "STDOUT: Printed customer with *****", REFUSAL)
        .contains("Line 1 of 1500", LAST_LINE)
        .containsPattern("(?m)^\\S+ [\\d:,]+[+-]\\d\\d:\\d\\d INFO .*\\[own-thread]")
        .doesNotContain("hunter2", "org.apache.flink", "Masked");
  }

  private void assertNoFileHasThePassword() throws Exception {
    try (Stream<Path> files = Files.walk(dir.resolve("gale dir"))) {
      for (Path file : files.filter(it -> it.toString().matches(".*\\.(log|out)")).toList()) {
        assertThat(Files.readString(file)).as(file.toString()).doesNotContain("hunter2");
      }
    }
  }

  @Test
  void anEmbeddedRunsLogCanBeFollowedAndOutlivesIt() throws Exception {
    Shell shell = new Shell(dir);
    try (Gale run = Gale.start(dir, "local", Gale.FIXTURES, MAIN, "hunter2", dir)) {
      run.awaitConsole(LAST_LINE);
      try (Shell.Running follower = shell.start("logs", "chatter", "--follow")) {
        eventually(() -> assertThat(follower.out()).contains(LAST_LINE));
        run.stopWith("KILL");
        assertIsWhole(follower.end().out());
      }
    }

    assertThat(shell.ok("logs", "chatter", "--tail", 1, "--search", "line 14").lines())
        .singleElement()
        .asString()
        .endsWith("Line 1499 of 1500");
    assertThat(shell.fails(2, "logs", "chatter", "--since", "soon")).contains("--since: 'soon'");
    assertNoFileHasThePassword();
  }

  @Test
  void aClustersLogOutlivesACrashAKillAndTheCluster() throws Exception {
    Shell gale = new Shell(dir);
    try (Browser browser = new Browser(dir.resolve("browser"))) {
      String started = gale.ok("cluster", "start", Gale.QUICK_JVMS, "--port", 0, "--flink-port", 0);
      gale.ok("jar", Gale.FIXTURES, MAIN, "hunter2", dir.resolve("crashed"));
      String dashboard = find("REST API are at (http://[\\d.:]+)", started);
      Web web = new Web(dashboard);
      String id = web.json("/api/v1/topology/summary").at("/topologies/0/id").asText();
      String api = "/api/gale/topology/" + id;
      eventually(() -> assertThat(web.get(api + "/logs").body()).contains(LAST_LINE));
      eventually(
          () ->
              assertThat(web.get(api + "/errors").body())
                  .contains("status 7: Native customer with *****", REFUSAL)
                  .doesNotContain("hunter2"));
      Web.assertRefused(web.get(api + "/logs?level=loud"), 400, "'loud' is no level");

      browser.open(
          dashboard
              + "/#/topology/"
              + id
              + "/logs?component=talker&worker="
              + web.json(api + "/errors").findValuesAsText("worker").get(0)
              + "&at="
              + System.currentTimeMillis());
      useTheLogsTab(browser);

      gale.ok("kill", "chatter", "-w", 0);
      eventually(() -> assertThat(web.get(api).statusCode()).isEqualTo(404));
      assertThat(web.get(api + "/logs?level=error").body()).contains("status 7", REFUSAL);

      String flink = find("Flink's dashboard is at http://([\\d.:]+)", started);
      assertIsWhole(gale.ok("logs", "chatter", "--jobmanager", flink));
    } finally {
      gale.ok("cluster", "stop");
    }

    Shell.Result errors = gale.run("logs", "chatter", "--level", "error", "--since", "1h");
    assertThat(errors.out())
        .contains("exited with status 7", REFUSAL, "\tat com.acme.Chatter.open")
        .doesNotContain("Line 1");
    assertThat(errors.err()).contains("the last run of chatter");
    assertNoFileHasThePassword();
  }

  private static void useTheLogsTab(Browser browser) throws Exception {
    browser.awaitText(".log .linked", "talker reported an error", REFUSAL, "deep cause");
    browser.awaitText(".log", "Logged <b id=\"x\">customer");
    assertThat(browser.texts("#x")).as("Markup that was parsed").isEmpty();
    browser.photograph("logs-error");

    browser.click("a", "Go to the end");
    browser.awaitText(".log", LAST_LINE);
    assertThat(browser.texts(".log").get(0)).doesNotContain("Line 1 of");
    browser.click(".log a", "Earlier");
    browser.awaitText(".log", "Line 1 of");

    browser.fill("input[name=search]", "DEEP cause");
    browser.click("button", "Search");
    browser.awaitText(".log mark", "deep cause");
    assertThat(browser.texts(".log .entry"))
        .singleElement()
        .asString()
        .contains(REFUSAL, "\tat com.acme.Chatter.open");
    browser.photograph("logs-search");
  }
}
