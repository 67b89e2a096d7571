package dev.gale.e2e;

import static dev.gale.e2e.Web.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.plan.Fixtures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The UI's port blames the caller for each, and goes on serving. */
@Timeout(120)
class BadRequestsIT {
  private static final String HOST = " HTTP/1.1\r\nHost: localhost\r\n";

  @TempDir Path dir;
  private URI address;

  @Test
  void malformedAndOversizedRequestsAreRefused() throws Exception {
    try (StagedUi ui = new StagedUi(dir.resolve("token"), Map.of("ui.port", 0))) {
      ui.nimbus.submitTopology("a", "", "{}", Fixtures.wordCount());
      String topology = "/api/v1/topology/" + ui.nimbus.getTopologySummaryByName("a").get_id();
      String levels = topology + "/logconfig";
      String token = "Bearer " + Files.readString(dir.resolve("token")).strip();
      address = URI.create(ui.port.address());
      Web web = new Web(ui.port.address());
      Web owner = web.with("Authorization", token);
      Web form =
          web.with("Authorization", token, "Content-Type", "multipart/form-data; boundary=b");

      assertThat(statusOf("\0\1\2\r\n\r\n")).isEqualTo("400");
      assertThat(statusOf("GET /api/v1/topology/%zz" + HOST + "\r\n")).isEqualTo("400");
      assertThat(statusOf("GET /" + "x".repeat(9000) + HOST + "\r\n")).isEqualTo("414");
      assertThat(statusOf("GET /" + HOST + "X: " + "x".repeat(9000) + "\r\n\r\n")).isEqualTo("431");
      String post = "POST " + levels + HOST + "Authorization: " + token + "\r\n";
      String chunked = post + "Transfer-Encoding: chunked\r\n\r\n";
      assertThat(statusOf(chunked + "f4241\r\n" + " ".repeat(1_000_001) + "\r\n0\r\n\r\n"))
          .isEqualTo("413");
      assertThat(statusOf(chunked + "zz\r\n")).isEqualTo("400");
      assertThat(
              statusOf(
                  post + "Content-Type: text/plain; charset=no\r\nContent-Length: 2\r\n\r\n{}"))
          .isEqualTo("400");
      assertRefused(owner.post(levels, "[".repeat(100_000)), 400, "not JSON");
      assertRefused(owner.post(levels, "{\"namedLoggerLevels\": 1}"), 400, "must be a JSON object");
      assertRefused(owner.post(topology + "/kill/99999999999", ""), 400, "whole number");
      assertRefused(form.post("/api/gale/submit", "--b\r\nContent-Dis"), 400, "form is malformed");

      assertThat(web.json(topology).path("status").asText()).isEqualTo("ACTIVE");
    }
  }

  private String statusOf(String request) throws IOException {
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1))
          .readLine()
          .split(" ", -1)[1];
    }
  }
}
