package dev.gale.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.flink.state.CheckpointFolder;
import dev.gale.flink.storage.FlinkStorage;
import dev.gale.store.Leases;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.DefaultPluginManager;
import org.apache.flink.core.plugin.DirectoryBasedPluginFinder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All of Gale's storage on an S3-compatible server, through Flink's own plug-in. */
class S3StorageIT {
  private static final String NAME = "many keys";

  @TempDir static Path dir;
  private static S3Server s3;

  private final FlinkStorage storage = new FlinkStorage(S3Server.BUCKET + "/" + UUID.randomUUID());

  @BeforeAll
  static void start() throws IOException {
    s3 = new S3Server(dir);
    Configuration options = Configuration.fromMap(s3.flinkOptions());
    FileSystem.initialize(
        options,
        new DefaultPluginManager(
            new DirectoryBasedPluginFinder(S3Server.PLUGINS).findPlugins(),
            CoreOptions.getPluginParentFirstLoaderPatterns(options)));
    s3.createBucket();
  }

  @AfterAll
  static void stop() {
    s3.close();
    FileSystem.initialize(new Configuration(), null);
  }

  @Test
  void filesAreReplacedListedAndDeleted() throws IOException {
    assertThat(storage.list("a")).isEmpty();
    assertThatThrownBy(() -> storage.read("a/file")).isInstanceOf(FileNotFoundException.class);
    write("a/file", "old");
    write("a/file", "new");
    write("a/folder/empty", "");
    write("ab/other", "kept");

    assertThat(read("a/file")).isEqualTo("new");
    assertThat(read("a/folder/empty")).isEmpty();
    assertThat(storage.list("a")).containsExactly("file", "folder");
    storage.delete("a");
    storage.delete("a");
    assertThat(storage.list("")).containsExactly("ab");
  }

  @Test
  void writeThatBreaksOffLeavesTheOldContent() throws IOException {
    write("file", "old");
    InputStream closed = InputStream.nullInputStream();
    closed.close();

    assertThatThrownBy(() -> storage.write("file", new SequenceInputStream(bytes("ne"), closed)))
        .isInstanceOf(IOException.class);

    assertThat(read("file")).isEqualTo("old");
  }

  @Test
  void readerSeesOneWholeContentWhileAFileIsReplaced() throws Exception {
    write("file", "even");
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              for (int i = 1; i <= 20; i++) {
                write("file", i % 2 == 0 ? "even" : "not even");
              }
              return null;
            });
    new Thread(writer).start();

    do {
      assertThat(read("file")).isIn("even", "not even");
    } while (!writer.isDone());
    assertThat(writer).succeedsWithin(Duration.ZERO);
  }

  @Test
  void leaseIsRenewedAndItsLossIsNoticed() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
    Leases rivals = new Leases(() -> storage, now::get);
    try (var held = new Leases(() -> storage, now::get).take("it")) {
      now.set(now.get().plusSeconds(60));
      held.requireHeld();
      assertThat(rivals.tryTake("it")).isEmpty();

      synchronized (held) { // Stops its renewals, as a suspended process would.
        now.set(now.get().plusSeconds(60));
        rivals.take("it").close();
      }
      assertThat(held.isHeld()).isFalse();
    }
  }

  @Test
  void newestHandoversAreKept() throws IOException {
    write("handovers/a/_metadata", "oldest");
    write("handovers/d/_metadata", "old");
    Instant written = Instant.now();
    await().until(() -> Instant.now().getEpochSecond() > written.getEpochSecond()); // S3's unit.
    write("handovers/b/_metadata", "new");
    write("handovers/c/_metadata", "newest");

    new CheckpointFolder(storage.root()).tidy(new JobID(), null);

    assertThat(storage.list("handovers")).containsExactly("b", "c");
  }

  @Test
  @Tag("long")
  void clusterKeepsStateControlAndBlobsThere() throws Exception {
    Shell gale = new Shell(dir, S3Server.ENVIRONMENT);
    StringBuilder yaml = new StringBuilder("gale.storage.dir: " + storage.root());
    yaml.append("\ngale.flink.options:\n");
    s3.flinkOptions().forEach((key, value) -> yaml.append("  %s: '%s'\n".formatted(key, value)));
    Path config = Files.writeString(dir.resolve("s3.yaml"), yaml);
    gale.ok(
        "cluster",
        "start",
        Gale.QUICK_JVMS,
        "--taskmanagers=1",
        "--port=0",
        "--flink-port=0",
        "--config",
        config);
    try {
      gale.ok("blobstore", "create", "motto", "-f", Files.writeString(dir.resolve("1"), "first"));
      gale.ok("blobstore", "update", "motto", "-f", Files.writeString(dir.resolve("2"), "second"));
      assertThat(gale.ok("blobstore", "cat", "motto")).isEqualTo("second");

      gale.ok("jar", Gale.FIXTURES, "com.acme.ManyKeys", 50);
      awaitOutput(gale, "All 50 are acked", "logs", NAME);
      gale.ok("deactivate", NAME);
      gale.ok("activate", NAME);
      assertThat(gale.ok("get-errors", NAME)).doesNotContain("cannot be stored");
      String savepoint = gale.ok("kill", "--savepoint", NAME).strip();
      assertThat(new FlinkStorage(savepoint).list("")).contains("_metadata", "SHA256SUMS");

      Shell.Result again = gale.run("jar", Gale.FIXTURES, "com.acme.ManyKeys", 70);
      assertThat(again.err()).contains("goes on from the state in " + storage.root());
      assertThat(awaitOutput(gale, "All 70 are acked", "logs", NAME)).contains("Restored 50 keys");

      gale.ok("rebalance", NAME, "-w", 0, "--target", "local");
      awaitOutput(gale, "Restored 70 keys", "logs", NAME);
      assertThat(storage.list("rebalances")).isEmpty();
    } finally {
      gale.ok("cluster", "stop");
    }
  }

  private static String awaitOutput(Shell gale, String text, Object... command) {
    return await()
        .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
        .until(() -> gale.run(command).out(), out -> out.contains(text));
  }

  private void write(String path, String content) throws IOException {
    storage.write(path, bytes(content));
  }

  private String read(String path) throws IOException {
    try (InputStream content = storage.read(path)) {
      return new String(content.readAllBytes(), UTF_8);
    }
  }

  private static InputStream bytes(String content) {
    return new ByteArrayInputStream(content.getBytes(UTF_8));
  }
}
