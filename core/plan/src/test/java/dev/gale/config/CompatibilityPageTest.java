package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class CompatibilityPageTest {
  @Test
  void everySettingOfStormHasARow() throws Exception {
    Set<String> keys = new TreeSet<>(Utils.readDefaultConfig().keySet());
    for (Field constant : Config.class.getFields()) {
      if (constant.get(null) instanceof String key && key.contains(".")) {
        keys.add(key);
      }
    }
    List<String> rows =
        Files.readAllLines(Path.of("../../docs/compatibility.md")).stream()
            .filter(line -> line.startsWith("| `"))
            .flatMap(
                row -> Pattern.compile("`([\\w.*-]+)`").matcher(row.split("\\|", -1)[1]).results())
            .map(name -> name.group(1).replace(".", "\\.").replace("*", ".*"))
            .toList();

    keys.removeIf(key -> rows.stream().anyMatch(key::matches));
    assertThat(keys).isEmpty();
  }
}
