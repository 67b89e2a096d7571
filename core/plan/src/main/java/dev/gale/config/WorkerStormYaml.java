package dev.gale.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.storm.Config;

/**
 * The storm.yaml that {@code Utils.readStormConfig()} finds in a worker's own JVM. Storm's workers
 * read their machine's, and Flink's machines have none.
 */
public final class WorkerStormYaml {
  private static final Pattern OF_ONE_TOPOLOGY = Pattern.compile("(topology|gale)\\..*|storm\\.id");

  private WorkerStormYaml() {}

  /**
   * Call before anything has used Storm's classes, which would read a storm.yaml that the
   * topology's jar has bundled.
   *
   * @param conf parses the topology's whole config
   */
  public static void publish(Supplier<Map<String, Object>> conf) throws IOException {
    if (System.getProperty(OperatorConfig.FILE_PROPERTY) != null) {
      return; // The topology's childopts have named one.
    }
    Path file = Files.createTempFile("storm-", ".yaml"); // Private, as settings may be secret.
    Files.writeString(file, "{}");
    System.setProperty(OperatorConfig.FILE_PROPERTY, file.toString());
    Files.writeString(file, OperatorConfig.asciiYaml(settingsFrom(conf.get())));
  }

  /** Leaves out those of Storm's settings for one topology that did not come from the cluster. */
  static Map<String, Object> settingsFrom(Map<String, Object> conf) {
    Map<String, Object> settings = new TreeMap<>(conf);
    settings.remove(Origins.KEY);
    settings.remove(Config.NIMBUS_THRIFT_PORT, 0); // The server takes 0, which Storm does not.
    settings
        .keySet()
        .removeIf(
            key -> OF_ONE_TOPOLOGY.matcher(key).matches() && Origins.of(conf, key).isPresent());
    return settings;
  }
}
