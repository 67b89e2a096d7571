package dev.gale.e2e;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** A script's view of the UI's port. {@code headers} are names and values in turn. */
record Web(HttpClient http, String origin, List<String> headers) {
  Web(String origin) {
    this(HttpClient.newHttpClient(), origin, List.of());
  }

  Web with(String... more) {
    return new Web(http, origin, List.of(more));
  }

  /** Asks again while Flink does not answer, as it may not for seconds on a busy machine. */
  HttpResponse<String> get(String path) {
    return await()
        .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(
            () -> send(path, HttpRequest.newBuilder()),
            response -> response.statusCode() != HTTP_UNAVAILABLE);
  }

  HttpResponse<String> post(String path, String body) throws IOException, InterruptedException {
    return send(path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  /** The answer to a request that must succeed. */
  JsonNode json(String path) throws IOException {
    return json(get(path));
  }

  static JsonNode json(HttpResponse<String> response) throws IOException {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return new ObjectMapper().readTree(response.body());
  }

  static void assertRefused(HttpResponse<String> response, int status, String... phrases) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    assertThat(response.body()).contains("errorMessage").contains(phrases);
  }

  private HttpResponse<String> send(String path, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    if (!headers.isEmpty()) {
      request.headers(headers.toArray(String[]::new));
    }
    return http.send(
        request.uri(URI.create(origin + path)).build(), HttpResponse.BodyHandlers.ofString());
  }
}
