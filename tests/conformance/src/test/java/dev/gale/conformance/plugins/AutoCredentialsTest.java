package dev.gale.conformance.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Waiting;
import java.security.AccessController;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.Subject;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.security.auth.IAutoCredentials;
import org.junit.jupiter.api.Test;

class AutoCredentialsTest extends ConformanceTest {

  public static final class Token implements IAutoCredentials {
    @Override
    public void prepare(Map<String, Object> conf) {}

    @Override
    public void populateCredentials(Map<String, String> credentials) {
      credentials.put("token", "first");
    }

    @Override
    public void populateSubject(Subject subject, Map<String, String> credentials) {
      subject.getPublicCredentials().add(credentials.get("token"));
    }

    @Override
    public void updateSubject(Subject subject, Map<String, String> credentials) {
      populateSubject(subject, credentials);
    }
  }

  @SuppressWarnings("removal") // As Hadoop and Kafka find it on Java 17.
  private static Set<String> tokens() {
    return Subject.getSubject(AccessController.getContext()).getPublicCredentials(String.class);
  }

  @Test
  void tasksRunAsTheSubjectThatThePluginFillsAndUpdates() throws Exception {
    Probe<String> seen = new Probe<>();
    conf.put(Config.TOPOLOGY_AUTO_CREDENTIALS, List.of(Token.class.getName()));
    conf.put(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1);
    builder.setSpout("spout", new ScriptedSpout());
    builder
        .setBolt("bolt", new ScriptedBolt((task, tick) -> tokens().forEach(seen::add)))
        .shuffleGrouping("spout");
    RunningTopology topology = submit(freshName(), builder.createTopology(), null);
    assertThat(seen.awaitFirst()).isEqualTo("first");

    StormSubmitter.pushCredentials(topology.name(), conf, Map.of("token", "second"));

    Waiting.eventually(() -> assertThat(seen.values()).contains("second"));
  }
}
