package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static dev.gale.conformance.kit.Waiting.settle;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.MultiProcessEngine;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedSpout;
import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.ExecutorSummary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@NeedsProcesses
@Isolated("It kills the engine's JobManager")
class JobManagerLossTest extends ConformanceTest {

  private static final class ListeningSpout extends ScriptedSpout implements ICredentialsListener {
    private final Probe<Call> calls;

    ListeningSpout(Probe<Call> calls) {
      this.calls = calls;
      callsTo(calls);
    }

    @Override
    public void setCredentials(Map<String, String> credentials) {
      calls.add(Call.of("credentials " + credentials, 0));
    }
  }

  @Test
  void spoutsDeactivationAndCredentialsOutliveTheJobManager() throws Exception {
    Probe<Call> calls = new Probe<>();
    builder.setSpout("spout", new ListeningSpout(calls));
    RunningTopology topology = submit();
    String id = topology.id();
    Call.await(calls, "nextTuple");
    StormSubmitter.pushCredentials(topology.name(), conf, Map.of("token", "new"));
    topology.deactivate();
    Call.await(calls, "credentials {token=new}");
    Call.await(calls, "deactivate");
    int before = calls.size();

    ((MultiProcessEngine) engine()).killJobManager();

    assertThat(topology.status()).isEqualTo("INACTIVE");
    assertThat(topology.id()).isEqualTo(id);
    eventually(
        () -> assertThat(topology.info().get_executors()).anyMatch(ExecutorSummary::is_set_stats));
    settle();
    List<String> methods = Call.methods(calls);
    assertThat(methods.subList(before, methods.size()))
        .doesNotContain("credentials {}", "activate", "nextTuple");

    topology.activate();
    Call.await(calls, "deactivate", "activate", "nextTuple");
    assertThat(Call.methods(calls)).containsOnlyOnce("open").doesNotContain("close");
  }
}
