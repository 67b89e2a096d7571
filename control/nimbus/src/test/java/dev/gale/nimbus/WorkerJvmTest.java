package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.admission.WorkerJvm;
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
import org.junit.jupiter.params.provider.CsvSource;

class WorkerJvmTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();

  @Test
  void defaultsGiveTheDefaultSetupAndNoWarning() throws Exception {
    assertThat(setupOf("{}", wordCount())).isEqualTo(WorkerSetup.DEFAULT);
    assertThat(warningsOn(Hosting.SESSION, "{}")).isEmpty();
  }

  @Test
  void optionsAreExpandedAndTheLastHeapSizeWins() throws Exception {
    String conf =
        """
        {"worker.heap.memory.mb": 1000, "topology.environment": {"A": "b c"},
         "topology.worker.childopts": ["-Dheap=%HEAP-MEM% mb", "-Xmx2g", "-Xloggc:artifacts/gc.log"],
         "topology.worker.gc.childopts": " -XX:+UseG1GC  -Xms1g"}""";
    assertThat(setupOf(conf, wordCount()))
        .isEqualTo(
            new WorkerSetup(
                2048,
                0,
                1,
                List.of("-XX:+IgnoreUnrecognizedVMOptions", "-Dheap=1000 mb", "-XX:+UseG1GC"),
                Map.of("A", "b c"),
                WorkerSetup.Jvm.DEFAULT));
    assertThat(warningsOn(Hosting.DEDICATED, conf))
        .singleElement()
        .asString()
        .contains("artifacts");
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
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"topology.environment\": {\"A\": \"hunter2\"}} | start the TaskManagers with them",
        "{\"topology.worker.childopts\": \"-Xmx1g -Dpw=hunter2\"} | childopts has -Dpw,",
        "{\"topology.worker.gc.childopts\": \"-javaagent:a.jar\"} | env.java.opts.taskmanager",
        "{\"topology.classpath\": \"/opt/lib\"} | --jars"
      })
  void sharedJvmsRefuseWhatWouldChangeResults(String conf, String wayOut) {
    cluster.hosting = Hosting.LOCAL_CLUSTER;
    assertThatThrownBy(() -> nimbus.submitTopology("a", "", conf, wordCount()))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContaining(wayOut)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void sharedJvmsOnlyWarnOfHeapAndGc() {
    String conf =
        """
        {"topology.worker.childopts": "-Dx=y", "worker.heap.memory.mb": 4000,
         "gale.overrides": {"topology.worker.childopts": "-Xmx1g -XX:+UseG1GC"}}""";
    assertThat(warningsOn(Hosting.SESSION, conf))
        .singleElement()
        .asString()
        .startsWith("topology.worker.childopts, worker.heap.memory.mb: no effect");
  }

  private WorkerSetup setupOf(String conf, StormTopology topology) throws Exception {
    cluster.hosting = Hosting.DEDICATED;
    nimbus.submitTopology("a", "", conf, topology);
    return cluster.last().deployment().setup();
  }

  private List<String> warningsOn(Hosting hosting, String conf) {
    cluster.hosting = hosting;
    return WorkerJvm.warnings(Utils.parseJson(nimbus.getNimbusConf()), conf, wordCount());
  }
}
