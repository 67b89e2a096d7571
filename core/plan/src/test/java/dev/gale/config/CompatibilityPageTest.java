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
  void everySettingOfStormIsListed() throws Exception {
    Set<String> keys = new TreeSet<>(Utils.readDefaultConfig().keySet());
    for (Field constant : Config.class.getFields()) {
      if (constant.get(null) instanceof String key && key.contains(".")) {
        keys.add(key);
      }
    }
    String page = Files.readString(Path.of("../../docs/reference/compatibility.md"));
    List<String> listed =
        Pattern.compile("`([\\w*-]+\\.[\\w.*-]+)`")
            .matcher(page.substring(page.indexOf("## Settings")))
            .results()
            .map(name -> name.group(1).replace(".", "\\.").replace("*", ".*"))
            .toList();

    keys.removeIf(key -> listed.stream().anyMatch(key::matches));
    assertThat(keys).isEmpty();
  }
}
