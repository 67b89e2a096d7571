package dev.gale.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ArtifactResolver.Proxy;
import dev.gale.bridge.client.ArtifactResolver.Request;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MavenResolverTest {
  @TempDir Path dir;
  private final List<String> progress = new CopyOnWriteArrayList<>();

  /** Central is mirrored by a folder, so nothing leaves this machine. */
  @BeforeEach
  void writeSettings() throws IOException {
    Path home = Path.of(System.getProperty("user.home"));
    assertThat(home)
        .as("a home that the build made for this test")
        .endsWithRaw(Path.of("target/home"));
    Files.writeString(
        Files.createDirectories(home.resolve(".m2")).resolve("settings.xml"),
        """
        <settings><mirrors><mirror>
          <id>folder</id><mirrorOf>central</mirrorOf><url>%s</url>
        </mirror></mirrors></settings>
        """
            .formatted(Files.createDirectory(dir.resolve("mirror")).toUri()));
  }

  @Test
  void takesWhatRunTimeNeedsFromGivenRepositoriesAndTheSettingsMirror() throws IOException {
    publish("own", "app", "lib:compile", "driver:runtime", "junit:test", "noisy:compile");
    publish("mirror", "lib");
    publish("mirror", "driver");

    assertThat(resolve("acme:app:1^acme:noisy", "own^" + dir.resolve("own").toUri(), null))
        .containsExactly("app-1.jar", "lib-1.jar", "driver-1.jar");
    assertThat(progress).contains("Downloading lib-1.jar");
  }

  @Test
  void namesTheArtifactThatIsMissing() throws IOException {
    publish("own", "app", "gone:compile");
    assertThatThrownBy(() -> resolve("acme:app:1", "own^" + dir.resolve("own").toUri(), null))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("acme:gone");
  }

  @Test
  void refusesBadNotation() {
    assertThatThrownBy(() -> resolve("acme:app", "own^file:/x", null))
        .hasMessageContaining("expected group:artifact:version");
    assertThatThrownBy(() -> resolve("acme:app:1", "file:/x", null))
        .hasMessageContaining("name^url");
    assertThatThrownBy(() -> resolve("acme:app:1", "own^file:/x", new Proxy("proxy", "", "")))
        .hasMessageContaining("http://host:port");
  }

  @Test
  void logsInToAProxyAndQuotesNoPassword() throws IOException {
    publish("proxied", "app");
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext("/", this::serveOnlyAsProxy);
    proxy.start();
    try {
      String address = "127.0.0.1:" + proxy.getAddress().getPort();
      assertThat(
              resolve(
                  "acme:app:1",
                  "own^http://" + address,
                  new Proxy("http://" + address, "me", "hunter2")))
          .containsExactly("app-1.jar");
      assertThatThrownBy(() -> resolve("acme:other:1", "own^http://me:hunter2@" + address, null))
          .hasMessageContaining(address)
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    } finally {
      proxy.stop(0);
    }
  }

  private void serveOnlyAsProxy(HttpExchange exchange) throws IOException {
    String login = "Basic " + Base64.getEncoder().encodeToString("me:hunter2".getBytes(UTF_8));
    Path file = dir.resolve("proxied" + exchange.getRequestURI().getPath());
    try (exchange) {
      if (!login.equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"))) {
        exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"test\"");
        exchange.sendResponseHeaders(407, -1);
      } else if (Files.exists(file)) {
        exchange.sendResponseHeaders(200, Files.size(file));
        Files.copy(file, exchange.getResponseBody());
      } else {
        exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private List<String> resolve(String artifact, String repository, Proxy proxy) {
    Request request =
        new Request(List.of(artifact), List.of(repository), dir.resolve("local"), proxy);
    return new MavenResolver()
        .resolve(request, progress::add).stream().map(jar -> jar.getFileName().toString()).toList();
  }

  /** Each dependency is given as name:scope. */
  private void publish(String repository, String name, String... dependencies) throws IOException {
    StringBuilder pom = new StringBuilder("<project><modelVersion>4.0.0</modelVersion>");
    pom.append(coordinates(name)).append("<dependencies>");
    for (String dependency : dependencies) {
      String[] parts = dependency.split(":", -1);
      pom.append(
          "<dependency>%s<scope>%s</scope></dependency>"
              .formatted(coordinates(parts[0]), parts[1]));
    }
    Path folder = Files.createDirectories(dir.resolve(repository + "/acme/" + name + "/1"));
    Files.writeString(folder.resolve(name + "-1.pom"), pom + "</dependencies></project>");
    Files.writeString(folder.resolve(name + "-1.jar"), name);
  }

  private static String coordinates(String name) {
    return "<groupId>acme</groupId><artifactId>" + name + "</artifactId><version>1</version>";
  }
}
