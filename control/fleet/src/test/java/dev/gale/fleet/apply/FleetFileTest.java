package dev.gale.fleet.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetFileTest {
  private static final String HEAD =
      "fleet: shop\ntopologies:\n- name: a\n  jar: app.jar\n  main: Main\n";

  @TempDir Path dir;

  @BeforeEach
  void writeJar() throws IOException {
    Files.writeString(dir.resolve("app.jar"), "first");
  }

  private Entry read(String text) throws IOException {
    return FleetFile.read(Files.writeString(dir.resolve("fleet.yaml"), text)).entries().get(0);
  }

  @Test
  void argumentsStayAsWrittenAndSettingsGetTheirTypes() throws IOException {
    Entry entry =
        read(
            "overrides: {topology.debug: true, acme.size: 1}\n"
                + HEAD
                + "  args: [010, 1.10, no, null, 2027-01-04, '']\n  storm-version: 0.10\n"
                + "  overrides: {acme.size: 2}\n  executors: {1: 4}\n");

    assertThat(entry.program().args())
        .containsExactly("010", "1.10", "no", "null", "2027-01-04", "");
    assertThat(entry.program().stormVersion()).isEqualTo("0.10");
    assertThat(entry.overrides()).isEqualTo(Map.of("topology.debug", true, "acme.size", 2));
    assertThat(entry.executors()).isEqualTo(Map.of("1", 4));
  }

  @Test
  void onlyWhatNeedsANewSubmitChangesTheMark() throws IOException {
    Map<String, String> mark = read(HEAD + "  overrides: {a: 1, b: {c: 2, d: 3}}\n").mark();
    String reordered = HEAD + "  workers: 2\n  overrides: {b: {d: 3, c: 2}, a: 1}\n";

    assertThat(read("\uFEFF" + reordered.replace("\n", "\r\n")).mark()).isEqualTo(mark);
    assertThat(read(reordered + "  args: [x]\n").mark()).isNotEqualTo(mark);
    Files.writeString(dir.resolve("app.jar"), "second");
    assertThat(read(reordered).mark()).isNotEqualTo(mark);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'  worker: 2' | Did you mean workers?",
        "'  workers: two' | workers must be a whole number",
        "'  args: one two' | args must be a list",
        "'  jars: [absent.jar]' | there is no jar",
        "'  main: Other' | duplicate key main",
        "'  overrides: {topology.workers: many}' | topology.workers",
        "'- {name: a, jar: app.jar, main: Main}' | listed twice",
        "'- {name: b, jar: app.jar}' | main is missing",
        "'- b' | entry 2 of topologies"
      })
  void aFaultIsNamed(String lastLine, String message) {
    assertThatThrownBy(() -> read(HEAD + lastLine))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("fleet.yaml", message);
  }

  @Test
  void aFileThatWasCutShortIsNoEmptyFleet() {
    assertThatThrownBy(() -> read("fleet: shop\ntopologies:\n"))
        .hasMessageContaining("topologies must be a list");
  }
}
