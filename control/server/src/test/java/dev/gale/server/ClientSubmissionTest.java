package dev.gale.server;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.nimbus.FakeCluster;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.transport.TMemoryBuffer;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientSubmissionTest {
  private final StormTopology topology = wordCount();

  /** As it looks once it was built against a Storm that had this method. */
  public static final class OldHook extends BaseWorkerHook {
    public void start(Map<String, Object> conf, WorkerTopologyContext context) {}
  }

  @ParameterizedTest
  @CsvSource({"2.5.0, 2.5.0", "1.2.4, 1.2.4", ", 1.0.x"})
  void anOldClientGetsItsOwnStormsBehaviour(String stated, String taken) {
    topology.set_storm_version(stated);

    ClientSubmission sent = ClientSubmission.of("{\"a\": 1}", topology);

    assertThat(sent.client()).hasToString(taken);
    assertThat(Utils.parseJson(sent.jsonConf()))
        .isEqualTo(Map.of("a", 1, "gale.storm.version", taken));
  }

  @Test
  void galesOwnVersionIsTakenAsItIs() {
    assertThat(ClientSubmission.of("{}", topology))
        .isEqualTo(new ClientSubmission("{}", topology, null));
  }

  @Test
  void anUnknownVersionIsSentToGaleJar() {
    topology.set_storm_version("9.0.0");
    assertThatThrownBy(() -> ClientSubmission.of("{}", topology))
        .hasMessageContainingAll("Storm 9.0.0", "`gale jar`");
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
}
