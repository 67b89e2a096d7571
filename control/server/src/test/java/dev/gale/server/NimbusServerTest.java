package dev.gale.server;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.createBlob;
import static dev.gale.plan.Fixtures.jarOf;
import static dev.gale.plan.Fixtures.wordCount;
import static dev.gale.server.TestServer.upload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.blob.Transfers;
import dev.gale.bridge.ClusterException;
import dev.gale.plan.Fixtures;
import java.io.Closeable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.tools.ToolProvider;
import org.apache.storm.blobstore.NimbusBlobStore;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KeyAlreadyExistsException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.SettableBlobMeta;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NimbusServerTest {
  private final TestServer server =
      new TestServer(
          Map.of(
              "db.password",
              "hunter2",
              "DB_PASS",
              "hunter2",
              "pool",
              "{\"password\": \"hunter2\"}",
              "db.url",
              "jdbc:x://ann:hunter2@host/db",
              "ui.childopts",
              "-Xmx1g -Dtrust.password=hunter2",
              "nested",
              List.of(Map.of("s3.secret-key", "hunter2"))));
  private final NimbusClient client = server.connect(Map.of());
  private final Nimbus.Iface nimbus = client.getClient();

  @AfterEach
  void stop() {
    client.close();
    server.close();
  }

  @Test
  void uploadAndDependenciesBecomeTheClassPath() throws Exception {
    List<byte[]> jars = List.of(jarOf("own"), jarOf("jar"), jarOf("artifact"));
    createBlob(nimbus, "dep-j.jar", jars.get(1));
    createBlob(nimbus, "dep-a.jar", jars.get(2));
    StormTopology topology = wordCount();
    topology.set_dependency_jars(List.of("dep-j.jar"));
    topology.set_dependency_artifacts(List.of("dep-a.jar"));
    String conf = "{\"x\": 1, \"gale.overrides\": {\"x\": 2}}";
    nimbus.submitTopology("a", upload(nimbus, jars.get(0)), conf, topology);

    var job = server.cluster.last();
    assertThat(job.jars).containsExactlyElementsOf(jars);
    assertThat(job.deployment().classPath().platform()).containsExactly("platform.jar");
    assertThat(Path.of(job.deployment().classPath().user().get(0))).doesNotExist();
    assertThat(job.submission.conf()).containsEntry("x", 2).doesNotContainKey("gale.overrides");

    nimbus.killTopologyWithOpts("a", after(0));
    server.nimbus.awaitPending();
    assertThat(nimbus.listBlobs("").get_keys()).containsExactly("dep-a.jar");
  }

  @Test
  void namedClassIsFoundInTheUploadAndNotInitialised(@TempDir Path directory) throws Exception {
    Path source =
        Files.writeString(
            directory.resolve("Own.java"),
            "public class Own { static { System.setProperty(\"own.ran\", \"yes\"); } }");
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString()))
        .isZero();
    byte[] jar = Fixtures.zipOf("Own.class", Files.readAllBytes(directory.resolve("Own.class")));
    String conf = "{\"topology.kryo.register\": [\"Own\"]}";

    assertRefused(upload(nimbus, jarOf("other")), conf, wordCount(), "class Own");
    nimbus.submitTopology("a", upload(nimbus, jar), conf, wordCount());
    assertThat(System.getProperty("own.ran")).isNull();
  }

  @Test
  void onlyAFinishedUploadOfAJarCanBeSubmitted(@TempDir Path directory) throws Exception {
    Path onServer = Files.write(directory.resolve("a.jar"), jarOf("own"));
    assertRefused(onServer.toString(), "{}", wordCount(), "no such uploaded jar");
    assertRefused(nimbus.beginFileUpload(), "{}", wordCount(), "no such uploaded jar");
    assertRefused(upload(nimbus, new byte[99]), "{}", wordCount(), "not a readable jar");
  }

  @Test
  void abandonedTransferIsClosed() {
    AtomicBoolean isClosed = new AtomicBoolean();
    try (Transfers<Closeable> transfers = new Transfers<>("upload", Duration.ofMillis(1))) {
      String id = transfers.add(() -> isClosed.set(true));
      Awaitility.await()
          .until(
              () -> {
                transfers.closeIdle();
                return isClosed.get();
              });
      assertThatThrownBy(() -> transfers.get(id)).hasMessageContaining("no such upload");
    }
  }

  @Test
  void serverSaysWhoItIsAndKeepsItsSecrets() throws Exception {
    TestServer.submit(nimbus, "a");
    assertThat(Utils.parseJson(nimbus.getNimbusConf()).get("gale.version"))
        .asString()
        .matches("\\d.*");
    assertThat(nimbus.getNimbusConf()).doesNotContain("hunter2").contains("-Xmx1g");
    assertThat(nimbus.getTopologyConf(nimbus.getTopologySummaryByName("a").get_id()))
        .doesNotContain("hunter2");
    assertThat(nimbus.getClusterInfo().get_nimbuses())
        .extracting(leader -> leader.get_host() + ":" + leader.get_port())
        .containsExactly("127.0.0.1:" + server.server.port());
  }

  @Test
  void submitterReadsBackItsOwnSecretsButNotAnOperators() throws Exception {
    String conf = "{\"own.password\": \"mine\", \"gale.overrides\": {\"api.token\": \"hunter2\"}}";
    nimbus.submitTopology(
        "a", TestServer.upload(nimbus, Fixtures.jarOf("own")), conf, Fixtures.wordCount());

    assertThat(
            Utils.parseJson(nimbus.getTopologyConf(nimbus.getTopologySummaryByName("a").get_id())))
        .containsEntry("own.password", "mine")
        .containsEntry("api.token", "*****");
  }

  @Test
  void everyFailureReachesTheClientInWords() {
    assertThatThrownBy(() -> nimbus.activate("a")).isInstanceOf(NotAliveException.class);
    assertThatThrownBy(() -> nimbus.getSupervisorPageInfo("s", "h", false))
        .isInstanceOf(TApplicationException.class)
        .hasMessageContaining("there are no supervisors");
    assertThatThrownBy(() -> nimbus.getLogConfig("x")).hasMessage("x is not alive");
    server.cluster.beforeDeploy =
        deployment -> {
          throw new ClusterException("The queue is full.", null);
        };
    assertThatThrownBy(() -> TestServer.submit(nimbus, "a")).hasMessage("The queue is full.");
  }

  @Test
  void portThatIsTakenIsNamed() {
    int taken = server.server.port();
    assertThatThrownBy(() -> new TestServer(Map.of("nimbus.thrift.port", taken)))
        .hasMessageContainingAll("port " + taken, "nimbus.thrift.port");
  }

  @Test
  void stormsBlobClientWorks() throws Exception {
    byte[] large = new byte[700_000];
    new Random(1).nextBytes(large);
    try (NimbusBlobStore blobs = new NimbusBlobStore()) {
      blobs.prepare(server.clientConf(Map.of()));
      SettableBlobMeta open = new SettableBlobMeta(List.of());
      blobs.createBlob("cancelled", open).cancel();
      blobs.createBlob("K", open).close();
      blobs.createBlob("k", open).close();
      long first = blobs.getBlobMeta("k").get_version();
      try (var content = blobs.updateBlob("k")) {
        content.write(large);
      }
      try (var content = blobs.getBlob("k")) {
        assertThat(content.getVersion()).isGreaterThan(first);
        assertThat(content.getFileLength()).isEqualTo(large.length);
        assertThat(content.readAllBytes()).isEqualTo(large);
      }
      assertThat(blobs.listKeys()).toIterable().containsExactly("K", "k");
      assertThat(blobs.getBlobReplication("k")).isEqualTo(1);
      assertThatThrownBy(() -> blobs.updateBlobReplication("k", 3))
          .hasMessageContaining("one copy");
      assertThatThrownBy(() -> blobs.createBlob("k", open))
          .isInstanceOf(KeyAlreadyExistsException.class);
      assertThatThrownBy(() -> blobs.createBlob("../k", open)).hasMessageContaining("cannot be");
      blobs.deleteBlob("k");
      assertThatThrownBy(() -> blobs.getBlob("k")).isInstanceOf(KeyNotFoundException.class);
    }
  }

  private void assertRefused(String jar, String conf, StormTopology topology, String message) {
    assertThatThrownBy(() -> nimbus.submitTopology("a", jar, conf, topology))
        .isInstanceOfSatisfying(
            InvalidTopologyException.class, e -> assertThat(e.get_msg()).contains(message));
    assertThat(server.cluster.jobs).isEmpty();
  }
}
