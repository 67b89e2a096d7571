package dev.gale.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientOptionsTest {
  private static final ConfigOption<List<String>> SHIPPED =
      ConfigOptions.key("shipped").stringType().asList().noDefaultValue();
  private final ClientOptions options =
      new ClientOptions(List.of(text("login")), List.of(text("keytab")), List.of(SHIPPED));

  private static ConfigOption<String> text(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  @Test
  void relativeFilesMeanTheSameInAnotherFolder() {
    Map<String, String> anchored =
        options.anchored(
            Map.of("keytab", "a b", "shipped", "['c, d', 'hdfs:///e']", "other", "[f"));
    assertThat(anchored)
        .containsEntry("keytab", Path.of("a b").toAbsolutePath().toString())
        .containsEntry("other", "[f");
    assertThat(Configuration.fromMap(anchored).get(SHIPPED))
        .containsExactly(Path.of("c, d").toAbsolutePath().toString(), "hdfs:///e");
  }

  @Test
  void fileThatThisMachineLacksIsNamed(@TempDir Path folder) {
    Map<String, String> earlier =
        Map.of(
            "keytab",
            folder.toString(),
            "shipped",
            "['hdfs:///e', '" + folder.resolve("gone") + "']");
    assertThatThrownBy(() -> options.requireFiles("words", earlier))
        .hasMessageContainingAll("words needs " + folder.resolve("gone"), "-D shipped");
  }

  @Test
  void eachClientKeepsItsOwnWayToTheScheduler() {
    Map<String, String> earlier = Map.of("login", "ann", "queue", "etl");
    assertThat(options.withAccessOf(Map.of("login", "bob", "queue", "default"), earlier))
        .isEqualTo(Map.of("login", "bob", "queue", "etl"));
    assertThat(options.withAccessOf(Map.of(), earlier)).isEqualTo(Map.of("queue", "etl"));
  }
}
