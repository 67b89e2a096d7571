package dev.gale.e2e;

import static dev.gale.e2e.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.plan.Fixtures;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.security.auth.authorizer.SimpleACLAuthorizer;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the pages look and behave, in front of a cluster that runs nothing. */
class DashboardPagesIT {
  private static final List<String> LONG_NAMES =
      List.of(
          "enrich-customer-orders-with-the-regional-price-list-of-2024-east",
          "enrich-customer-orders-with-the-regional-price-list-of-2024-west",
          "W".repeat(90),
          "订单数据实时清洗与风险控制规则匹配处理节点第一阶段",
          "订单数据实时清洗与风险控制规则匹配处理节点第二阶段");

  @TempDir static Path dir;
  private static Browser browser;
  private StagedUi ui;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = new Browser(dir.resolve("browser"));
  }

  @AfterAll
  static void stopBrowser() {
    try (Browser closed = browser) {
      browser.assertNoScriptFailed();
    }
  }

  @BeforeEach
  void startServer() throws Exception {
    ui = new StagedUi(dir.resolve("token"), Map.of("ui.port", 0));
    submit("words", Fixtures.wordCount());
  }

  @AfterEach
  void stopServer() throws Exception {
    browser.run("sessionStorage.clear(); return true");
    browser.open("about:blank");
    ui.close();
  }

  private void submit(String name, StormTopology topology) throws Exception {
    ui.nimbus.submitTopology(name, "", "{\"account\": 9007199254740993}", topology);
  }

  private void open(String page) throws Exception {
    browser.open(ui.port.address() + "/#/" + page);
  }

  /** From now on the page gets the topology as {@code change}, a script, has changed {@code t}. */
  private static void stage(String change) {
    browser.run(
        """
        const real = window.fetch;
        window.fetch = async (path, options) => {
          const answer = await real(path, options);
          if (!/topology\\/[^/]+$/.test(path) || !answer.ok) return answer;
          const t = await answer.json();
          %s;
          return Response.json(t);
        };
        return true"""
            .formatted(change));
  }

  private static StormTopology pipeline(List<String> bolts) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new TestWordSpout());
    String before = "source";
    for (String bolt : bolts) {
      builder.setBolt(bolt, new TestWordCounter()).shuffleGrouping(before);
      before = bolt;
    }
    return builder.createTopology();
  }

  @Test
  void longAndChineseNamesAreWholeAndInTheirBoxesAlsoOnAPhone() throws Exception {
    String name = "实时订单处理" + "_and_a_very_long_name".repeat(5);
    submit(name, pipeline(LONG_NAMES));
    open("");
    browser.awaitText("td a", name);
    browser.onAPhone(() -> browser.awaitInView("tbody tr:first-child"));
    browser.click("td a", name);

    eventually(() -> assertThat(browser.texts(".node .name")).containsAll(LONG_NAMES));
    String overflowing =
        """
        return [...document.querySelectorAll('.node')].filter(node =>
            node.querySelector('.name').getBBox().width > node.querySelector('.frame').getBBox().width - 12).length""";
    assertThat(browser.run(overflowing)).isEqualTo(0L);
    browser.photograph("long-names");
    browser.onAPhone(
        () -> {
          for (String tab : List.of("overview", "tasks", "errors", "config", "checkpoints")) {
            browser.click(".tabs a", tab);
            browser.awaitText(".tabs [aria-current=page]", tab);
            browser.awaitText("main .card", "e");
            browser.assertNoSidewaysScrolling();
          }
          browser.click("button", "Rebalance");
          browser.awaitInView("dialog [type=submit]");
          browser.awaitInView("dialog [name=wait]");
          browser.photograph("rebalance-phone");
        });
  }

  @Test
  void largeGraphsAreLegibleWithTheBottleneckInView() throws Exception {
    TopologyBuilder tangle = new TopologyBuilder();
    tangle.setSpout("step-0", new TestWordSpout());
    for (int i = 1; i < 50; i++) {
      var bolt =
          tangle
              .setBolt("step-" + i, new TestWordCounter())
              .shuffleGrouping("step-" + Math.max(0, i - 5 - i % 3));
      if (i == 9) {
        bolt.shuffleGrouping("step-9").shuffleGrouping("step-14");
      }
    }
    submit("tangle", tangle.createTopology());
    submit("line", pipeline(IntStream.range(1, 50).mapToObj(i -> "step-" + i).toList()));
    String overlaps =
        """
        const boxes = [...document.querySelectorAll('.node .frame, .edge rect')].map(e => e.getBoundingClientRect());
        return boxes.filter(a => boxes.some(b => a !== b
            && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)).length""";
    String nameHeight =
        "return document.querySelector('.node .name').getBoundingClientRect().height";
    open("");
    stage("t.bottleneck = 'step-49'");

    for (String name : List.of("tangle", "line")) {
      open("topology/" + name);
      browser.awaitText("h1", name);
      eventually(() -> assertThat(browser.texts(".node")).hasSize(50));
      browser.run("document.querySelector('.graph').scrollIntoView(); return true");
      browser.awaitInView(".node.bottleneck .frame");
      browser.click("button", "Fit");
      browser.awaitInView(".node.bottleneck .frame");
      assertThat(browser.run(overlaps)).isEqualTo(0L);
      assertThat(((Number) browser.run(nameHeight)).intValue()).isGreaterThanOrEqualTo(10);
      browser.photograph("graph-" + name);
    }
  }

  @Test
  void backKeepsTheFilterOfALongListAndPagesHaveTitles() throws Exception {
    for (int i = 1; i < 300; i++) {
      submit("count-" + i, Fixtures.wordCount());
    }
    open("");
    eventually(() -> assertThat(browser.texts("td .pill.active")).hasSize(300));
    browser.awaitText("head title", "Topologies · Gale");
    browser.fill("[type=search]", "WORDS");
    eventually(() -> assertThat(browser.texts("td a")).containsExactly("words"));
    browser.click("td a", "words");
    browser.awaitText("head title", "words", "Overview · Gale");

    browser.back();
    eventually(() -> assertThat(browser.texts("td a")).containsExactly("words"));
    assertThat(browser.valueOf("[type=search]")).isEqualTo("WORDS");
  }

  @Test
  void linkByNameLeadsToItsTabAndLargeNumbersKeepTheirDigits() throws Exception {
    open("topology/words/config?filter=account");
    eventually(
        () -> assertThat(browser.texts("td code")).containsExactly("account", "9007199254740993"));

    stage("t.emitRate = 12345678; t.failed = 1234567890123; t.failRate = 0.02; t.lag = 100200300");
    browser.awaitText(".tiles", "12,345,678/s", "1,234,567,890,123", "<0.1/s", "100,200,300");
    open("topology/nobody");
    browser.awaitText("main", "nobody is not running");
  }

  @Test
  void chartsLeaveAGapEmpty() throws Exception {
    open("");
    stage(
        "t.history = [0, 5, 10, 45, 50, 55, 60].map(s => [1e9 + s, ...Array(4).fill(s === 45 ? null : 9)])");
    browser.click("td a", "words");
    String paintedAt =
        """
        const canvas = document.querySelector('.chart canvas'), plot = document.querySelector('.u-over');
        if (!canvas) return false;
        const column = canvas.getContext('2d').getImageData(plot.offsetLeft + plot.offsetWidth * arguments[0] / 60, 0, 1, canvas.height).data;
        return column.some((red, i) => i % 4 === 0 && column[i + 3] > 200 && red > 2 * column[i + 2])""";

    eventually(() -> assertThat(browser.run(paintedAt, 7)).isEqualTo(true));
    assertThat(browser.run(paintedAt, 33)).isEqualTo(false);
    assertThat(browser.run(paintedAt, 57)).isEqualTo(true);
  }

  @Test
  void wrongTokenIsCalledThatAndItsFieldHasTheFocus() throws Exception {
    open("topology/words");
    browser.confirm("Deactivate");
    browser.awaitText("dialog .banner", "This needs the token", dir.resolve("token").toString());
    browser.fill("[name=token]", "guess");
    browser.click("dialog button", "Deactivate");

    browser.awaitText("dialog .banner", "Wrong token");
    eventually(() -> assertThat(browser.texts("[name=token]:focus")).hasSize(1));
    assertThat(browser.texts("dialog").get(0)).doesNotContain("Bearer");
    browser.fill("[name=token]", ui.token());
    browser.click("dialog button", "Deactivate");
    browser.awaitText(".title .pill", "inactive");
  }

  @Test
  void withAnAuthorizerPagesAskForTheTokenFirst() throws Exception {
    ui.close();
    ui =
        new StagedUi(
            dir.resolve("token"),
            Map.of("ui.port", 0, "nimbus.authorizer", SimpleACLAuthorizer.class.getName()));
    submit("guarded", Fixtures.wordCount());
    open("topology/guarded");
    browser.fill("[name=token]", "guess\n");
    browser.awaitText(".banner", "Wrong token");
    browser.fill("[name=token]", ui.token() + "\n");
    browser.awaitText(".node .name", "count");
  }

  @Test
  void rebalanceChangesOnlyWhatWasTypedAndConfigFollows() throws Exception {
    open("topology/words/config");
    browser.signIn(ui.token());
    browser.click("button", "Rebalance");
    RebalanceOptions others = new RebalanceOptions();
    others.set_wait_secs(0);
    others.set_num_workers(3);
    others.put_to_num_executors("count", 4);
    ui.nimbus.rebalance("words", others);
    ui.nimbus.awaitPending();
    eventually(() -> assertThat(browser.valueOf("[data-field='executors:count']")).isEqualTo("4"));

    browser.fill("[name=wait]", 0);
    browser.fill("[data-field='pending:words']", 250);
    browser.fill("[name=settings]", "topology.message.timeout.secs=45");
    browser.click("dialog button", "Rebalance");
    browser.awaitText(
        "tbody tr",
        "topology.max.spout.pending250words",
        "topology.message.timeout.secs45rebalance",
        "topology.workers3rebalance");
    assertThat(ui.nimbus.topologies().byName("words").plan().executorsOf("count")).hasSize(4);
  }

  @Test
  void frozenJobManagerIsToldAndFiguresAreMarkedAsOld() throws Exception {
    open("");
    browser.awaitText("td .pill.active", "active");
    try (var unused = ui.freezeJobManager()) {
      browser.awaitText("main .banner", "JobManager does not answer");
      browser.awaitText("tr.old .health.bad", "unknown");
      browser.click("td a", "words");
      browser.awaitText(".verdict.bad", "JobManager does not answer");
      browser.awaitText(".tiles.old", "Acked–", "Bottleneck–");
      browser.click(".tabs a", "errors");
      browser.awaitText(".card .outage", "JobManager does not answer");
      browser.photograph("frozen-jobmanager");
    }
    browser.awaitText(".title .pill.active", "active");
  }

  @Test
  void restartedServerHasItsPortAgainAndATabThatWasOpenedMeanwhileRecovers() throws Exception {
    String address = ui.port.address();
    open("topology/words/tasks");
    browser.awaitText("td", "count");
    try (var unused = ui.stopServer()) {
      browser.click(".tabs a", "overview");
      browser.awaitText(".card .outage", "does not answer");
    }

    assertThat(ui.port.address()).isEqualTo(address);
    browser.awaitText(".node .name", "count");
    browser.awaitNone(".outage, .stale");
  }
}
