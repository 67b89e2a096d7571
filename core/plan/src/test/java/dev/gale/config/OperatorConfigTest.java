package dev.gale.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.TargetKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OperatorConfigTest {
  @TempDir Path dir;
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "topology.workers: 2\r\ncity: Zürich\r\n",
        "\uFEFFtopology.workers: 2\ncity: Zürich",
        "---\n# note\n topology.workers : 2  # two\n\n city: 'Zürich'\n"
      })
  void readsFilesAsPeopleSaveThem(String text) throws IOException {
    assertThat(override(file(text))).isEqualTo(Map.of("topology.workers", 2, "city", "Zürich"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# only a comment\n", "---\n", "\uFEFF"})
  void fileWithoutSettingsIsEmpty(String text) throws IOException {
    assertThat(override(file(text))).isEmpty();
  }

  @Test
  void readsUtf16AndRefusesAnUnmarkedLegacyEncoding() throws IOException {
    Path file = dir.resolve("ops.yaml");
    assertThat(override(Files.writeString(file, "a: ü", UTF_16))).containsEntry("a", "ü");
    Files.writeString(file, "a: u\r\nb: ü\r\n", ISO_8859_1);
    assertThatThrownBy(() -> override(file)).hasMessageContainingAll("line 2", "Save it as UTF-8");
  }

  @Test
  void fileThatIsTooLargeOrDeepIsRefused() throws IOException {
    assertThatThrownBy(() -> override(Path.of("/dev/zero"))).hasMessageContaining("over 1 MB");
    assertThat(override(file("a: " + "[".repeat(40) + "]".repeat(40)))).hasSize(1);
    Path deep = file("a: " + "[".repeat(5000));
    assertThatThrownBy(() -> override(deep)).hasMessageContainingAll("ops.yaml", "Depth", "50");
  }

  @Test
  void aliasesWorkButCannotExpandWithoutEnd() throws IOException {
    assertThat(override(file("a: &x {k: 1}\nb: {<<: *x, m: 2}")))
        .containsEntry("b", Map.of("k", 1, "m", 2));

    StringBuilder doubling = new StringBuilder("k0: &k0 [" + "x".repeat(1000) + "]\n");
    for (int i = 1; i < 25; i++) {
      doubling.append("k%d: &k%1$d [*k%d, *k%2$d]\n".formatted(i, i - 1));
    }
    Path huge = file(doubling.toString());
    assertThatThrownBy(() -> override(huge)).hasMessageContainingAll("line 13", "aliases");
    Path endless = file("a: 1\nb: &b [*b]");
    assertThatThrownBy(() -> override(endless)).hasMessageContainingAll("line 2", "own anchor");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "topology.workers: \"2\" | line 2: topology.workers must be | without quotes",
        "topology.debug: maybe | line 2: topology.debug must be of type Boolean | \"maybe\"",
        "gale.batch: 1 | line 2: gale.batch is not a Gale setting | remove it",
        "gale.taget: yarn | line 2: gale.taget is not a Gale | Did you mean gale.target?",
        "gale.target: mesos | line 2: gale.target must be one of | yarn",
        "gale.flink.options: a=1 | line 2: gale.flink.options must be a map | Indent",
        "gale.flink.rest.port: 1 | line 2 | go in the map gale.flink.options",
        "topology.max.spout.pendng: 1 | line 2 | Did you mean topology.max.spout.pending?",
        "topology: {workers: 2} | line 2: settings do not nest | topology.workers",
        "nimbus.seeds: [?, b] | line 2: a key is empty | in quotes",
        "a: b:\u00a0c: d | line 2: not valid YAML | Line 2 has a no-break space",
        "city\u00a0: Bern | line 2: a key has a no-break space | plain space",
        "a: {\u00a0b: 1} | line 2: a key has a no-break space | plain space",
        "db.password: *hunter2 | line 2: not valid YAML: a value that starts | in quotes",
        "db.password: !hunter2 | line 2: not valid YAML: a value that starts | in quotes",
        "a: b: c | line 2: not valid YAML | mapping values"
      })
  void refusalNamesFileLineAndCause(String line, String place, String hint) throws IOException {
    Path file = file("# first line\n" + line);
    assertThatThrownBy(() -> override(file))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(file + ", " + place, hint);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"db.password: hunter2: x", "storm.zookeeper.topology.auth.payload: [hunter2]"})
  void refusalQuotesNoSecret(String line) throws IOException {
    Path file = file(line);
    assertThatThrownBy(() -> override(file)).hasMessageNotContaining("hunter2");
  }

  @Test
  void misspellingInStormYamlOnlyWarns() throws IOException {
    Path file = file("topology.workres: 2\ntopology.time: 5\ntopology.my.own.key: 1");
    OperatorConfig.read(new ConfigSources(null, file, List.of(), null), warnings::add);
    assertThat(warnings).singleElement().asString().contains("Did you mean topology.workers?");
  }

  @ParameterizedTest
  @CsvSource({
    "nimbus.seed, nimbus.seeds",
    "strom.zookeeper.servers, storm.zookeeper.servers",
    "supervisor.slot.ports, supervisor.slots.ports",
    "worker.childops, worker.childopts",
    "ui.prot, ui.port",
    "dprc.port, drpc.port",
    "Nimbus.Seeds, nimbus.seeds",
    "topology_max_spout_pending, topology.max.spout.pending",
    "TOPOLOGY_MESSAGE_TIMEOUT_SECS, topology.message.timeout.secs",
    "gael.target, gale.target"
  })
  void anyOtherNearMissWarnsInEveryLayer(String typed, String meant) throws IOException {
    Path file = file(typed + ": 1");
    OperatorConfig.read(new ConfigSources(null, file, List.of(typed + "=1"), file), warnings::add);

    assertThat(warnings).hasSize(3).allMatch(line -> line.endsWith("Did you mean " + meant + "?"));
    assertThat(warnings.get(0)).startsWith(file + ", line 1: " + typed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "db.port",
        "grpc.port",
        "grpc.servers",
        "store.id",
        "nimbus.host",
        "storm.messaging.netty.max_retries",
        "topology.executor.send.buffer.size"
      })
  void ownKeysAndThoseOfOlderStormsAreNoNearMisses(String key) {
    assertThat(Settings.of("", Map.of(key, 1)).misspellings()).isEmpty();
  }

  @Test
  void optionsAreJsonWhereTheyParseAndTextOtherwise() {
    assertThat(options("n=5", "list=[1,2]", "url=a=b", "broken={x", "empty="))
        .isEqualTo(
            Map.of("n", 5, "list", List.of(1, 2), "url", "a=b", "broken", "{x", "empty", ""));
    assertThatThrownBy(() -> options("topology.workers")).hasMessageContaining("key=value");
    assertThatThrownBy(() -> options("topology.workers=two"))
        .hasMessageStartingWith("Option -c: topology.workers must be");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "false | a: 1                     |        | 6627 | false",
        "false | nimbus.seeds: [far]      | SERVER | 6627 | false",
        "true  | a: 1                     | SERVER | 7000 | true",
        "true  | gale.target: server      | SERVER | 7000 | true",
        "true  | gale.target: yarn        | YARN   | 6627 | false",
        "true  | nimbus.seeds: [far]      | SERVER | 6627 | false",
        "true  | nimbus.thrift.port: 8000 | SERVER | 8000 | false"
      })
  void localClusterDecidesUnlessTheOperatorDoes(
      boolean up, String stormYaml, TargetKind kind, int port, boolean local) throws IOException {
    Path client =
        Files.writeString(
            dir.resolve("client.yaml"),
            "gale.target: server\nnimbus.seeds: [127.0.0.1]\nnimbus.thrift.port: 7000");
    OperatorConfig config =
        OperatorConfig.read(
            new ConfigSources(up ? client : null, file(stormYaml), List.of(), null), warnings::add);
    assertThat(config.target().kind()).isEqualTo(kind);
    assertThat(config.all()).containsEntry("nimbus.thrift.port", port);
    assertThat(config.usesLocalCluster()).isEqualTo(local);
  }

  @Test
  void flinkOptionsMergeByKeyAndStayOutOfTheTopologysConfig() throws IOException {
    Path file = file("gale.flink.options: {rest: {port: 1, address: a}, files: [/x, /y]}");
    List<String> options = List.of("gale.flink.options={\"rest.port\": 2}");
    OperatorConfig config =
        OperatorConfig.read(new ConfigSources(null, file, options, null), warnings::add);
    assertThat(config.target().flinkOptions())
        .isEqualTo(Map.of("rest.port", "2", "rest.address", "a", "files", "[\"/x\",\"/y\"]"));
    assertThat(config.clusterConf()).doesNotContainKey("gale.flink.options");
  }

  @ParameterizedTest
  @CsvSource({
    "true, embedded, localhost, 1",
    "true, yarn, production, 0",
    "false, embedded, production, 0"
  })
  void trialLeavesTheZooKeeperOfStormsOwnFileAlone(
      boolean isStormsOwn, String target, String zooKeeper, int warned) throws IOException {
    Path file = file("storm.zookeeper.servers: [production]\nshop.size: 3");
    OperatorConfig config =
        OperatorConfig.read(
            new ConfigSources(null, file, isStormsOwn, List.of("gale.target=" + target), null),
            warnings::add);
    assertThat(config.clusterConf())
        .containsEntry("storm.zookeeper.servers", List.of(zooKeeper))
        .containsEntry("shop.size", 3);
    assertThat(warnings).hasSize(warned);
  }

  private Map<String, Object> options(String... options) {
    ConfigSources sources = new ConfigSources(null, null, List.of(options), null);
    return OperatorConfig.read(sources, warnings::add).options().values();
  }

  private Map<String, Object> override(Path file) {
    ConfigSources sources = new ConfigSources(null, null, List.of(), file);
    return OperatorConfig.read(sources, warnings::add).overrides().values();
  }

  private Path file(String text) throws IOException {
    return Files.writeString(dir.resolve("ops.yaml"), text);
  }
}
