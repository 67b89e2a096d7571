package dev.gale.e2e;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** S3Proxy on loopback, with one bucket in memory. It takes any key. */
final class S3Server implements AutoCloseable {
  static final String BUCKET = "s3://bucket";

  /** Has Flink's own plug-in for S3. */
  static final Path PLUGINS = Path.of("target/s3/plugins").toAbsolutePath();

  /** For a gale that uses it, and looks for no cloud machine's credentials. */
  static final Map<String, String> ENVIRONMENT =
      Map.of("FLINK_PLUGINS_DIR", PLUGINS.toString(), "AWS_EC2_METADATA_DISABLED", "true");

  private final String endpoint = "http://127.0.0.1:" + Shell.freePort();
  private final Process process;

  S3Server(Path folder) throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("s3proxy.properties"),
            """
            s3proxy.endpoint=%s
            s3proxy.authorization=none
            s3proxy.ignore-unknown-headers=true
            jclouds.provider=transient
            jclouds.identity=unused
            jclouds.credential=unused
            """
                .formatted(endpoint));
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/s3/s3proxy.jar",
                "--properties",
                settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("s3proxy.log").toFile())
            .start();
  }

  /** Waits for the server. */
  void createBucket() {
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest create =
        HttpRequest.newBuilder(URI.create(endpoint + "/bucket"))
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    await()
        .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> http.send(create, HttpResponse.BodyHandlers.discarding()).statusCode() == 200);
  }

  /** They leave the client nothing to look up, so it asks no other address. */
  Map<String, String> flinkOptions() {
    return Map.of(
        "s3.endpoint", endpoint,
        "s3.endpoint.region", "us-east-1",
        "s3.path.style.access", "true",
        "s3.access-key", "gale",
        "s3.secret-key", "not-a-real-one",
        "s3.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "security.delegation.tokens.enabled", "false");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
