package dev.gale.server;

import static dev.gale.plan.Fixtures.wordCount;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.nimbus.FakeCluster;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.transport.TMemoryBuffer;
import org.apache.storm.trident.spout.OpaquePartitionedTridentSpoutExecutor;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientVersionsTest {
  private final StormTopology topology = wordCount();

  /** As it looks once it was built against a Storm that had this method. */
  public static final class OldHook extends BaseWorkerHook {
    public void start(Map<String, Object> conf, WorkerTopologyContext context) {}
  }

  @ParameterizedTest
  @CsvSource({"2.5.0, Storm 2.5.0", "1.2.4, Storm 1.2.4", "3.0.0, Storm 3.0.0", ", older than 1.1"})
  void otherVersionsAreSentToGaleJar(String version, String named) {
    topology.set_storm_version(version);
    assertRefused(named, "`gale jar`");
  }

  @Test
  void changedSerialVersionUidIsRefusedWhateverTheVersionSays() {
    String name = "org.apache.storm.topology.BasicBoltExecutor";
    byte[] bolt = topology.get_bolts().get("count").get_bolt_object().get_serialized_java();
    bolt[new String(bolt, ISO_8859_1).indexOf(name) + name.length()] ^= 1;
    setBolt(bolt);
    assertRefused(name, "serialVersionUID");
  }

  @Test
  void partitionedTridentSpoutNeedsTheNewInterface() {
    topology.set_storm_version("2.6.4");
    setBolt(Utils.javaSerialize(new OpaquePartitionedTridentSpoutExecutor(null)));
    assertRefused("changed in 2.7");
  }

  @Test
  void hookThatWouldNeverStartIsRefused() {
    topology.add_to_worker_hooks(ByteBuffer.wrap(Utils.javaSerialize(new OldHook())));
    assertThatThrownBy(() -> new FakeCluster().newNimbus().submitTopology("a", "", "{}", topology))
        .hasMessageContainingAll("OldHook", "gale jar");
  }

  @Test
  void summaryBeginsWithTheUptimeThatOldClientsRequire() throws Exception {
    var summary = new SummaryForAllClients(List.of(), new NimbusSummary("h", 1, 42, true, "2"));
    var wire = new TBinaryProtocol(new TMemoryBuffer(256));
    summary.write(wire);
    assertThat(wire.readFieldBegin().id).isEqualTo((short) 2);
    assertThat(wire.readI32()).isEqualTo(42);
  }

  private void setBolt(byte[] serialized) {
    topology.get_bolts().get("count").set_bolt_object(ComponentObject.serialized_java(serialized));
  }

  private void assertRefused(String... phrases) {
    assertThatThrownBy(() -> ClientVersions.check(topology)).hasMessageContainingAll(phrases);
  }
}
