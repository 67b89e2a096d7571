package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.admission.JvmSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.SharedOffHeapWithinWorker;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JvmSettingsTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();

  @Test
  void defaultsGiveTheDefaultSetupAndNoWarning() throws Exception {
    assertThat(setupOf("{}", wordCount())).isEqualTo(WorkerSetup.DEFAULT);
    assertThat(warningsOn(Hosting.SESSION, "{}")).isEmpty();
  }

  @Test
  void optionsKeepStormsOrderAndTheLastHeapSizeWins() throws Exception {
    String conf =
        """
        {"worker.heap.memory.mb": 1000, "topology.environment": {"A": "b c"},
         "worker.childopts": "-Dcluster=1",
         "topology.worker.childopts": ["-Dheap=%HEAP-MEM% mb", "-Xmx2g", "-Xloggc:artifacts/gc.log"],
         "topology.worker.gc.childopts": " -XX:+UseG1GC  -Xms1g"}""";

    WorkerSetup setup = setupOf(conf, wordCount());

    assertThat(setup.heapMb()).isEqualTo(2048);
    assertThat(setup.jvm().isHeapNamed()).isTrue();
    assertThat(setup.jvmOptions())
        .containsExactly(
            "-Dcluster=1",
            "-Dheap=%HEAP-MEM% mb",
            "-Xloggc:artifacts/gc.log",
            "-XX:+UseG1GC",
            "-Xms1g");
    assertThat(setup.environment()).isEqualTo(Map.of("A", "b c"));
    assertThat(warningsOn(Hosting.DEDICATED, conf)).isEmpty();
  }

  @Test
  void hintsAddUpInTheFullestWorker() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder
        .setSpout("words", new TestWordSpout(), 3)
        .setMemoryLoad(600, 50)
        .setCPULoad(150)
        .addSharedMemory(new SharedOffHeapWithinWorker(30, "cache"));
    assertThat(setupOf("{\"topology.workers\": 2}", builder.createTopology()))
        .isEqualTo(new WorkerSetup(1200, 130, 3, List.of(), Map.of(), WorkerSetup.Jvm.DEFAULT));
  }

  @ParameterizedTest
  @EnumSource(names = "EMBEDDED", mode = EnumSource.Mode.EXCLUDE)
  void everyClusterHonoursWhatATopologyAsksOfItsJvm(Hosting hosting) throws Exception {
    String conf =
        """
        {"topology.environment": {"A": "b"}, "topology.worker.childopts": "-Dx=y -javaagent:a.jar",
         "topology.classpath": "/opt/lib", "topology.classpath.beginning": ["/opt/first"],
         "storm.topology.classpath.beginning.enabled": true, "java.library.path": "/opt/native",
         "gale.worker.java.home": "/opt/jdk", "topology.worker.timeout.secs": 90,
         "gale.worker.max.threads": 7, "gale.worker.max.open.files": 8}""";
    assertThat(warningsOn(hosting, conf)).isEmpty();

    nimbus.submitTopology("a", "", conf, wordCount());

    WorkerSetup setup = cluster.last().deployment().setup();
    assertThat(setup.jvmOptions()).containsExactly("-Dx=y", "-javaagent:a.jar");
    assertThat(setup.environment()).isEqualTo(Map.of("A", "b"));
    assertThat(setup.jvm())
        .isEqualTo(
            new WorkerSetup.Jvm(
                false,
                "/opt/jdk",
                List.of("/opt/first"),
                List.of("/opt/lib"),
                "/opt/native",
                new WorkerSetup.Limits(
                    Duration.ofSeconds(120), Duration.ofSeconds(90), Duration.ofSeconds(3), 7, 8)));
  }

  @Test
  void topologyCannotShortenTheClustersTimeout() throws Exception {
    WorkerSetup setup = setupOf("{\"topology.worker.timeout.secs\": 5}", wordCount());

    assertThat(setup.jvm().limits().silence()).hasSeconds(30);
  }

  @Test
  void classPathBeginningNeedsItsSwitch() throws Exception {
    String conf = "{\"topology.classpath.beginning\": \"/opt/first\"}";

    assertThat(setupOf(conf, wordCount()).jvm().classPathBeginning()).isEmpty();
    assertThat(warningsOn(Hosting.SESSION, conf))
        .singleElement()
        .asString()
        .contains("no effect", "storm.topology.classpath.beginning.enabled");
  }

  @Test
  void variableThatCannotExistIsRefusedWithoutItsValue() {
    assertThatThrownBy(
            () -> setupOf("{\"topology.environment\": {\"A=B\": \"hunter2\"}}", wordCount()))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining("'A=B'")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void embeddedRunWarnsOfWhatNeedsAJvmAlsoInAnOverride() {
    String conf =
        """
        {"topology.environment": {"A": "b"},
         "gale.overrides": {"topology.worker.childopts": "-Xmx1g -XX:+UseG1GC"}}""";
    assertThat(warningsOn(Hosting.EMBEDDED, conf))
        .singleElement()
        .asString()
        .startsWith("topology.worker.childopts, topology.environment: no effect");
  }

  private WorkerSetup setupOf(String conf, StormTopology topology) throws Exception {
    cluster.hosting = Hosting.DEDICATED;
    nimbus.submitTopology("a", "", conf, topology);
    return cluster.last().deployment().setup();
  }

  private List<String> warningsOn(Hosting hosting, String conf) {
    cluster.hosting = hosting;
    return JvmSettings.warnings(Utils.parseJson(nimbus.getNimbusConf()), conf, wordCount());
  }
}
