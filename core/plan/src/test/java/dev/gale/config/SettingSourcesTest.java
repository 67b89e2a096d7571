package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingSourcesTest {
  private static final String SUBMITTED = "{\"a.copied\": 1, \"a.beaten\": 2}";

  private final SettingSources sources =
      new SettingSources(
          Settings.of(
              "storm.yaml",
              Map.of(
                  "a.own", 1,
                  "a.copied", 1,
                  "a.beaten", 1,
                  "a.option", 1,
                  "a.override", 1,
                  "gale.flink.options", Map.of("rest", Map.of("port", "x")))),
          Settings.of("Option -c", Map.of("a.option", 2)),
          Settings.of("ops.yaml", Map.of("a.override", 2)),
          "");

  @ParameterizedTest
  @CsvSource({
    "a.own, storm.yaml",
    "a.copied, storm.yaml",
    "rest.port, storm.yaml",
    "a.override, ops.yaml"
  })
  void namesTheFileWhoseValueIsInForceOnce(String key, String file) {
    String refusal = sources.addTo("Remove " + key + ".", SUBMITTED);

    assertThat(refusal).isEqualTo("Remove %s. %1$s is set in %s.".formatted(key, file));
    assertThat(sources.addTo(refusal, SUBMITTED)).isEqualTo(refusal);
  }

  @ParameterizedTest
  @CsvSource({"a.beaten", "a.option", "a.own.part", "a.unset"})
  void namesNoFileWhoseValueIsNotInForce(String key) {
    assertThat(sources.addTo("Remove " + key, SUBMITTED)).isEqualTo("Remove " + key);
  }

  @Test
  void serverSeesOnlyWhatMainCopiedFromTheClientsStormYaml() {
    assertThat(sources.addToServers("Remove a.own and a.copied", SUBMITTED))
        .isEqualTo("Remove a.own and a.copied. a.copied is set in storm.yaml.");
    assertThat(sources.addToServers("Not JSON.", "{")).isEqualTo("Not JSON.");
  }
}
