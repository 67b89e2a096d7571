package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.createBlob;
import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.plan.Fixtures;
import java.util.Map;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobUseTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();

  @BeforeEach
  void createBlobs() throws Exception {
    cluster.hosting = Hosting.LOCAL_CLUSTER;
    createBlob(nimbus, "one", new byte[] {1});
    createBlob(nimbus, "two", new byte[] {2});
  }

  @Test
  void blobInUseCannotBeDeleted() throws Exception {
    submit("a", "{'one': {}}");
    assertThatThrownBy(() -> nimbus.deleteBlob("one")).hasMessageContaining("in use by a");
    nimbus.killTopologyWithOpts("a", after(0));
    nimbus.awaitPending();
    nimbus.deleteBlob("one");
    assertThat(nimbus.listBlobs("").get_keys()).containsExactly("two");
  }

  @Test
  void versionThatWasNeverAnnouncedIsAnnouncedLater() throws Exception {
    submit("a", "{'one': {}}");
    cluster.last().control = cluster.last().control.withBlobVersions(Map.of("one", 1L));
    cluster.newNimbus().tidy();
    assertThat(cluster.last().control.blobVersions())
        .isEqualTo(Map.of("one", nimbus.getBlobMeta("one").get_version()));
  }

  @Test
  void topologiesMayGiveTwoBlobsOneLocalName() throws Exception {
    submit("a", "{'one': {'localname': 'x'}}");
    submit("b", "{'two': {'localname': 'x'}}");
    assertThat(cluster.jobs()).hasSize(2);
  }

  @Test
  void sessionClusterLinksBlobsOnlyIfItsWorkersReachTheStore() throws Exception {
    cluster.hosting = Hosting.SESSION;
    submit("a", "{'one': {}}");
    cluster.sharesStorage = false;
    assertThatThrownBy(() -> submit("b", "{'one': {}}"))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining("Set gale.storage.dir");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "EMBEDDED | {'one': {}} | an embedded run has no blob store",
        "DEDICATED | {'three': {}} | needs the blob 'three'",
        "DEDICATED | {'one': {'localname': '../x'}} | plain file name",
        "DEDICATED | {'one': {'localname': '..'}} | plain file name",
        "DEDICATED | {'one': {'uncompress': 'yes'}} | true or false",
        "DEDICATED | {'one': {'localname': 'two'}, 'two': {}} | shares the localname"
      })
  void mapThatCannotHoldIsRefused(Hosting hosting, String map, String message) {
    cluster.hosting = hosting;
    assertThatThrownBy(() -> submit("a", map))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining(message);
  }

  @Test
  void submitThatTheClusterRefusesLeavesNoDependencyJar() throws Exception {
    cluster.beforeDeploy =
        deployment -> {
          throw new ClusterException("no slots", null);
        };
    assertThatThrownBy(this::submitWithDependencies).hasMessage("no slots");
    assertThat(nimbus.listBlobs("").get_keys()).containsExactly("artifact.jar", "one", "two");
  }

  @Test
  void dependencyJarGoesWithAJobThatFails() throws Exception {
    submitWithDependencies();
    cluster.last().termination().completeExceptionally(new IllegalStateException("lost"));
    await()
        .untilAsserted(
            () ->
                assertThat(nimbus.listBlobs("").get_keys())
                    .containsExactly("artifact.jar", "one", "two"));
  }

  private void submitWithDependencies() throws Exception {
    createBlob(nimbus, "dep.jar", Fixtures.jarOf("own"));
    createBlob(nimbus, "artifact.jar", Fixtures.jarOf("shared"));
    StormTopology topology = wordCount();
    topology.add_to_dependency_jars("dep.jar");
    topology.add_to_dependency_artifacts("artifact.jar");
    nimbus.submitTopology("a", "", "{}", topology);
  }

  private void submit(String name, String map) throws Exception {
    String conf = "{'topology.blobstore.map': " + map + "}";
    nimbus.submitTopology(name, "", conf.replace('\'', '"'), wordCount());
  }
}
