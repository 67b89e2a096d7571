package dev.gale.profile.tune;

import dev.gale.config.ComponentSettings;
import dev.gale.config.GaleKeys;
import dev.gale.plan.Shape;
import dev.gale.profile.OverrideFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;

/**
 * A topology's shape as an override file. It has every component, so that it is whole whatever was
 * tuned before, and names the topology, so that it suits a main that submits several.
 */
public record TunedFile(String topology, Shape shape) {
  private static final String HEADER = "# Written by 'gale tune'. Give this file to --override.\n";

  public String text() {
    return OverrideFile.textOf(HEADER, settings());
  }

  /** The other settings of a file that exists are kept. */
  public void write(Path file) throws IOException {
    OverrideFile.write(HEADER, settings(), file);
  }

  private Map<String, Object> settings() {
    Map<String, Object> components = new TreeMap<>();
    shape.sizes().forEach((id, size) -> components.put(topology + "/" + id, settingsOf(size)));
    return Map.of(ComponentSettings.KEY, components);
  }

  private static Map<String, Object> settingsOf(Shape.Size size) {
    Map<String, Object> own = new TreeMap<>();
    own.put(ComponentSettings.EXECUTORS, size.executors());
    own.put(ComponentSettings.TASKS, size.tasks());
    if (size.maxPending() > 0) {
      own.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, size.maxPending());
    }
    if (Boolean.FALSE.equals(size.chain())) {
      own.put(GaleKeys.CHAIN, false);
    }
    return own;
  }
}
