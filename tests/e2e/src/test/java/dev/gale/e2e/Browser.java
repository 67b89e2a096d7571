package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless Chromium. Elements are named by CSS selectors, and waited for. */
final class Browser implements AutoCloseable {
  /** It may first have to be downloaded. */
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  private static final Dimension DESKTOP = new Dimension(1400, 1100);
  private static final Dimension PHONE = new Dimension(390, 900);

  private final Path folder;
  private final int port = Shell.freePort();
  private final Process chromedriver;
  private RemoteWebDriver driver;

  /** Starts in the background. */
  Browser(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    String script = Gale.CHECKOUT.resolve("tests/servers/run-server").toString();
    chromedriver =
        new ProcessBuilder(script, "chromedriver", "" + port, folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("console").toFile())
            .start();
  }

  void open(String url) throws IOException {
    if (driver == null) {
      driver = connect();
    }
    driver.get(url);
  }

  private RemoteWebDriver connect() throws IOException {
    Path console = folder.resolve("console");
    await()
        .atMost(START_LIMIT)
        .ignoreExceptions()
        .failFast(() -> assertThat(chromedriver.isAlive()).as(Files.readString(console)).isTrue())
        .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--window-size=%d,%d".formatted(DESKTOP.width, DESKTOP.height),
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      flags.add("--no-sandbox"); // Chromium refuses to start otherwise.
    }
    var options = Map.of("binary", folder.resolve("chromium").toString(), "args", flags);
    return new RemoteWebDriver(
        URI.create("http://127.0.0.1:" + port).toURL(),
        new ImmutableCapabilities(
            "goog:chromeOptions", options, "goog:loggingPrefs", Map.of("browser", "SEVERE")),
        /* enableTracing= */ false);
  }

  static void eventually(ThrowingRunnable check) {
    await()
        .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(check);
  }

  /** The text of all that match now. */
  List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return ((List<?>) run(script, selector)).stream().map(Object::toString).toList();
  }

  void awaitText(String selector, String... phrases) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).contains(phrases));
  }

  void click(String selector, String text) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].find(e => e.textContent === arguments[1] && !e.disabled)";
    eventually(
        () -> {
          Object found = driver.executeScript(script, selector, text);
          assertThat(found).as(text + " among " + texts(selector)).isNotNull();
          ((WebElement) found).click();
        });
  }

  /** A page that refreshes may move the button from under a click. */
  void openDialog(String action) {
    eventually(
        () -> {
          if (texts("dialog[open]").isEmpty()) {
            click("button", action);
          }
          assertThat(texts("dialog[open]")).as("the dialog of " + action).isNotEmpty();
        });
  }

  /** Presses an action's button, and that of its dialog. */
  void confirm(String action) {
    openDialog(action);
    click("dialog button", action);
  }

  /** As if a dialog had asked for it. */
  void signIn(String token) {
    run(
        "return import('/assets/api.js').then(api => api.token.set(arguments[0])).then(() => true)",
        token);
  }

  void awaitNone(String selector) {
    eventually(() -> assertThat(texts(selector)).isEmpty());
  }

  /** Waits until no edge of the element is off the screen, or scrolled or covered away. */
  void awaitInView(String selector) {
    String script =
        """
        const element = document.querySelector(arguments[0]);
        const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
        return [[left + 4, top + height / 2], [right - 4, top + height / 2], [left + width / 2, top + 4], [left + width / 2, bottom - 4]]
            .every(([x, y]) => element.contains(document.elementFromPoint(x, y)))""";
    eventually(() -> assertThat(run(script, selector)).as(selector + " in view").isEqualTo(true));
  }

  void assertNoSidewaysScrolling() {
    String excess =
        "const page = document.documentElement; return page.scrollWidth - page.clientWidth";
    assertThat(run(excess)).as("pixels beside the screen").isEqualTo(0L);
  }

  void assertNoScriptFailed() {
    assertThat(driver.manage().logs().get("browser").getAll())
        .extracting(LogEntry::getMessage)
        .noneMatch(message -> message.contains("Uncaught") || message.contains("Content Security"));
  }

  void onAPhone(ThrowingRunnable steps) {
    driver.manage().window().setSize(PHONE);
    try {
      eventually(
          () -> assertThat((Long) run("return innerWidth")).isLessThanOrEqualTo(PHONE.width));
      assertThatCode(steps::run).doesNotThrowAnyException();
      eventually(this::assertNoSidewaysScrolling);
    } finally {
      driver.manage().window().setSize(DESKTOP);
    }
  }

  void back() {
    driver.navigate().back();
  }

  void reload() {
    driver.navigate().refresh();
  }

  String valueOf(String field) {
    eventually(() -> assertThat(texts(field)).as(field).isNotEmpty());
    return run("return document.querySelector(arguments[0]).value", field).toString();
  }

  void fill(String selector, Object text) {
    eventually(
        () -> {
          WebElement field = driver.findElement(By.cssSelector(selector));
          field.clear();
          field.sendKeys(text.toString());
        });
  }

  /** Waits for the result if that is a promise. */
  Object run(String script, Object... arguments) {
    return Objects.requireNonNull(driver.executeScript(script, arguments));
  }

  /** For people to look at. */
  void photograph(String name) throws IOException {
    Path album = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(album.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    try {
      if (driver != null) {
        driver.quit();
      }
    } finally {
      chromedriver.descendants().forEach(ProcessHandle::destroyForcibly);
      chromedriver.destroyForcibly().onExit().join();
    }
  }
}
