package dev.gale.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.junit.jupiter.api.Test;

class CredentialsTest extends ConformanceTest {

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

  private static final class ListeningBolt extends ScriptedBolt implements ICredentialsListener {
    private final Probe<Call> calls;

    ListeningBolt(Probe<Call> calls) {
      super((task, input) -> {});
      this.calls = calls;
      callsTo(calls);
    }

    @Override
    public void setCredentials(Map<String, String> credentials) {
      calls.add(Call.of("credentials " + credentials, 0));
    }
  }

  @Test
  void listenerGetsAnEmptyMapWhenThereAreNoCredentials() throws Exception {
    Probe<Call> calls = new Probe<>();
    builder.setSpout("spout", new ListeningSpout(calls));
    submit();

    calls.await(2);
    assertThat(Call.methods(calls)).startsWith("credentials {}", "open");
  }

  @Test
  void listenersGetCredentialsBeforeOpeningAndAfterAnUploadOnTheirOwnThread() throws Exception {
    Probe<Call> spoutCalls = new Probe<>();
    Probe<Call> boltCalls = new Probe<>();
    builder.setSpout("spout", new ListeningSpout(spoutCalls));
    builder.setBolt("bolt", new ListeningBolt(boltCalls)).shuffleGrouping("spout");
    SubmitOptions options = new SubmitOptions(TopologyInitialStatus.ACTIVE);
    options.set_creds(new Credentials(Map.of("token", "old")));
    RunningTopology topology = submit(freshName(), builder.createTopology(), options);
    Call.await(spoutCalls, "credentials {token=old}", "open");
    Call.await(boltCalls, "credentials {token=old}", "prepare");

    StormSubmitter.pushCredentials(topology.name(), conf, Map.of("token", "new"));

    for (Probe<Call> calls : List.of(spoutCalls, boltCalls)) {
      Call.await(calls, "credentials {token=new}");
      assertThat(calls.values()).extracting(Call::thread).containsOnly(calls.awaitFirst().thread());
    }
  }
}
