package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.config.Settings;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

/** It is in this module, which has the classes of Storm's daemons. */
class SpellingIT {
  @Test
  void everyKeyOfStormIsKnownAndSuggested() throws Exception {
    Set<String> keys = new TreeSet<>(Utils.readDefaultConfig().keySet());
    for (Class<?> type : Set.of(Config.class, DaemonConfig.class)) {
      for (Field constant : type.getFields()) {
        if (constant.get(null) instanceof String key && key.matches("[a-z].*\\..*")) {
          keys.add(key);
        }
      }
    }

    assertThat(keys).hasSizeGreaterThan(400);
    assertThat(keys)
        .allSatisfy(
            key ->
                assertThat(Settings.of("", Map.of(key, 1, key + "q", 1)).misspeltKeys())
                    .containsExactly(Map.entry(key + "q", key)));
  }
}
