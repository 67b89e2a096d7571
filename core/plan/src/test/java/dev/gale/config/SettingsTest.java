package dev.gale.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final AtomicBoolean WAS_INITIALIZED = new AtomicBoolean();

  static final class Plugin {
    static {
      WAS_INITIALIZED.set(true);
    }

    private Plugin() {}
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"storm.network.topography.plugin", "nimbus.local.assignments.backend.class"})
  void checkingRunsNoClassThatASettingNames(String key) {
    Settings.of("A submit", Map.of(key, Plugin.class.getName())).checkTypes();

    assertThat(WAS_INITIALIZED).isFalse();
  }
}
