package dev.gale.nimbus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.blob.BlobFiles;
import dev.gale.bridge.state.Restore;
import dev.gale.control.Control;
import dev.gale.control.LoggerSetting;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.jars.StoredJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.store.Leases;
import dev.gale.store.MemoryStorage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.blobstore.BlobStoreAclHandler;
import org.junit.jupiter.api.Test;

/** What the first release wrote. Every later one must read it: add to these, and change none. */
class StoredFormatsTest {
  private static final String CONTROL =
      """
      {"format":1,"active":false,"credentials":{"k":"v"},"blobVersions":{"b":7},"killAt":9000,
       "eventPercents":{"bolt":2.5},
       "logLevels":{"ROOT":{"level":"WARN","setAt":5,"timeoutSecs":30}},"notice":"n","later":[]}""";

  /** The topology is in Thrift's binary protocol, and has no components. */
  private static final String SUBMISSION =
      """
      {"format":1,"conf":"{\\"topology.workers\\":2}",
       "topology":"DQABCwwAAAAADQACCwwAAAAADQADCwwAAAAAAA=="}""";

  private final MemoryStorage storage = new MemoryStorage();

  @Test
  void control() {
    Control expected =
        new Control(
            false,
            Map.of("k", "v"),
            Map.of("ROOT", new LoggerSetting("WARN", 5, 30)),
            Map.of("b", 7L),
            Map.of("bolt", 2.5),
            Instant.ofEpochSecond(9),
            "n",
            Control.Handover.NONE,
            List.of(),
            null);
    assertThat(Control.fromBytes(CONTROL.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(Control.fromBytes(expected.toBytes())).isEqualTo(expected);
  }

  @Test
  void laterFormatAndDamageAreNamedWithoutTheContent() {
    assertThatThrownBy(() -> Control.fromBytes("{\"format\":2}".getBytes(UTF_8)))
        .hasMessageContaining("later release");
    assertThatThrownBy(() -> Control.fromBytes("{\"hunter2".getBytes(UTF_8)))
        .hasMessageContaining("damaged")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void blob() throws Exception {
    put(
        "blobs/a_txt-18b7cb099a9ea3f50ba899b5/blob.json",
        """
        {"format":1,"key":"a.txt","version":7,"size":2,
         "acl":[{"type":"USER","name":"ann","access":3}]}""");
    put("blobs/a_txt-18b7cb099a9ea3f50ba899b5/7", "hi");
    try (var opened = new BlobFiles(storage).open("a.txt")) {
      assertThat(opened.content()).hasContent("hi");
      assertThat(opened.blob().acl())
          .containsExactly(BlobStoreAclHandler.parseAccessControl("u:ann:rw"));
    }
  }

  @Test
  void jars() throws Exception {
    put(
        "topologies/a-1-2-368cb12dbf37bf920c7dfd1c/jars.json",
        "{\"format\":1,\"id\":\"a-1-2\",\"jars\":[\"own.jar\"],\"ownBlobs\":[\"dep.jar\"]}");
    put("topologies/a-1-2-368cb12dbf37bf920c7dfd1c/0.jar", "classes");
    try (LocalJars jars = new StoredJars(storage).fetch("a-1-2").orElseThrow()) {
      assertThat(Path.of(jars.files().get(0))).hasFileName("own.jar").hasContent("classes");
    }
    assertThat(new StoredJars(storage).delete("a-1-2")).containsExactly("dep.jar");
  }

  @Test
  void jarsWithADamagedIndexAreStillDeleted() throws Exception {
    put("topologies/a-1-2-368cb12dbf37bf920c7dfd1c/jars.json", "{");
    assertThat(new StoredJars(storage).delete("a-1-2")).isEmpty();
    assertThat(storage.files).isEmpty();
  }

  @Test
  void rebalance() throws Exception {
    put(
        "rebalances/a-1-2-368cb12dbf37bf920c7dfd1c.json",
        """
        {"format":1,"id":"a-1-2","name":"a","dueAt":3000,"oldJobSubmittedAt":4,
         "previous":"%s","next":"%s","control":"%s","previousOptions":{},"nextOptions":{},
         "succession":{"isUpgrade":false,"dropped":[]}}"""
            .formatted(base64(SUBMISSION), base64(SUBMISSION), base64(CONTROL)));
    Rebalance rebalance = Rebalance.loadAll(storage).byId().get("a-1-2");
    assertThat(rebalance.phase()).isEqualTo(Rebalance.Phase.DRAINING);
    assertThat(rebalance.dueAt()).isEqualTo(Instant.ofEpochSecond(3));
    assertThat(rebalance.next().conf()).containsEntry("topology.workers", 2);
    assertThat(rebalance.previous().topology().get_bolts()).isEmpty();
    assertThat(rebalance.control().credentials()).containsEntry("k", "v");
  }

  @Test
  void rebalanceThatHasSavedItsState() throws Exception {
    put(
        "rebalances/a-1-2-368cb12dbf37bf920c7dfd1c.json",
        """
        {"format":1,"id":"a-1-2","name":"a","dueAt":3000,"oldJobSubmittedAt":4,
         "previous":"%s","next":"%s","control":"%s","previousOptions":{},"nextOptions":{},
         "succession":{"isUpgrade":true,"dropped":["x"],"saved":{"path":"/s","dropped":[]},
                       "spare":"/c"}}"""
            .formatted(base64(SUBMISSION), base64(SUBMISSION), base64(CONTROL)));

    Rebalance rebalance = Rebalance.loadAll(storage).byId().get("a-1-2");
    assertThat(rebalance.phase()).isEqualTo(Rebalance.Phase.STOPPING);
    assertThat(rebalance.stateTransfer().forNext()).isEqualTo(new Restore("/s", Set.of("x")));
    assertThat(rebalance.stateTransfer().fallback()).isEqualTo(new Restore("/c", Set.of()));
  }

  @Test
  void leaseHoldsUntilItRunsOut() {
    Leases leases = new Leases(() -> storage);
    put(
        "claims/a-1-2-368cb12dbf37bf920c7dfd1c.other",
        "{\"format\":1,\"expiresAt\":99999999999999}");
    assertThat(leases.tryTake("a-1-2")).isEmpty();
    put("claims/a-1-2-368cb12dbf37bf920c7dfd1c.other", "{\"format\":1,\"expiresAt\":1}");
    leases.tryTake("a-1-2").orElseThrow().close();
    assertThat(storage.files).isEmpty();
  }

  private void put(String path, String content) {
    storage.files.put(path, content.getBytes(UTF_8));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
