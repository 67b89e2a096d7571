package dev.gale.profile;

import dev.gale.config.ConfigFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/** Writes settings as a file for {@code --override}. */
public final class OverrideFile {
  private OverrideFile() {}

  /**
   * The other settings of a file that exists are kept, as the topology may be running with them.
   */
  public static void write(String header, Map<String, Object> settings, Path file)
      throws IOException {
    if (!Files.isRegularFile(file)) {
      Files.writeString(file, textOf(header, settings));
    } else if (!settings.isEmpty()) {
      Map<Object, Object> merged = new LinkedHashMap<>(ConfigFile.read(file).values());
      settings.forEach((key, value) -> merged.merge(key, value, OverrideFile::over));
      Files.writeString(file, textOf(header, merged));
    }
  }

  private static Object over(Object earlier, Object later) {
    if (earlier instanceof Map<?, ?> lower && later instanceof Map<?, ?> upper) {
      Map<Object, Object> merged = new LinkedHashMap<>(lower);
      upper.forEach((key, value) -> merged.merge(key, value, OverrideFile::over));
      return merged;
    }
    return later;
  }

  /** {@code header} is a line of comment. */
  public static String textOf(String header, Map<?, ?> settings) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    return header
        + (settings.isEmpty() ? "# It changes no setting.\n" : new Yaml(options).dump(settings));
  }
}
