package dev.gale.fleet.storm;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.StormVersion;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GaleSubmissionTest {
  private static GaleSubmission of(Map<String, Object> clusterConf, Map<String, Object> conf) {
    return new GaleSubmission(
        new SavedTopology(
            Path.of("a"), "a", "a-1-1", StormVersion.anyOf(3), 0, clusterConf, conf, wordCount()));
  }

  @Test
  void secretsThatNimbusHasMaskedAreNotSubmitted() {
    GaleSubmission masked =
        of(
            Map.of("db.password", "*****"),
            Map.of("kafka", Map.of("jaas", "*****"), "colour", "red"));

    assertThatThrownBy(masked::requireUnmasked)
        .hasMessageContainingAll("value of db.password, kafka,", "gale jar");
  }

  @Test
  void aSecretOfTheDaemonsIsNotNeeded() {
    GaleSubmission submission =
        of(Map.of("nimbus.thrift.tls.server.keystore.password", "*****"), Map.of());

    assertThatCode(submission::requireUnmasked).doesNotThrowAnyException();
  }
}
