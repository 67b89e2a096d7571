package dev.gale.nimbus;

import dev.gale.bridge.Hosting;
import dev.gale.config.Origins;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** Config as clients get to see it: without the cluster's secrets. */
public final class ShownConf {
  static final String HOSTING = "gale.hosting";

  public static final String MASK = "*****";
  private static final String SECRET =
      "(?i)password|passwd|passphrase|secret|token|payload|jaas\\.config";
  private static final Pattern SECRET_KEY =
      Pattern.compile(SECRET + "|credentials?$|key$|\\.(pass|pwd|user\\.info)$");

  /** As in a JVM option or a URL. */
  private static final Pattern SECRET_WITHIN =
      Pattern.compile("((?:" + SECRET + ")[\\w.-]*=)\\S+|(://[^/:@\\s]+:)[^/@\\s]+(?=@)");

  private ShownConf() {}

  static Map<String, Object> ofCluster(Map<String, Object> clusterConf, Hosting hosting) {
    Map<String, Object> shown = new HashMap<>();
    clusterConf.forEach((key, value) -> shown.put(key, masked(key, value)));
    shown.put("gale.version", galeVersion());
    shown.put(HOSTING, hosting.name());
    return shown;
  }

  /** What the submitter set is theirs to read back, as on Storm. */
  static Map<String, Object> ofTopology(Map<String, Object> conf, Map<String, Object> clusterConf) {
    Map<String, Object> shown = new HashMap<>(conf);
    shown.remove(Origins.KEY);
    Map<String, Object> asTravelled = Admission.parse("", JSONValue.toJSONString(clusterConf));
    shown.replaceAll(
        (key, value) -> Objects.equals(value, asTravelled.get(key)) ? masked(key, value) : value);
    return shown;
  }

  /** The value, with whatever looks like a secret hidden. */
  public static @Nullable Object masked(String key, @Nullable Object value) {
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> shown = new HashMap<>();
      entries.forEach((name, entry) -> shown.put(name, masked(String.valueOf(name), entry)));
      return shown;
    }
    if (value instanceof List<?> entries) {
      // A list under most such keys names plug-ins, as topology.auto-credentials does.
      String inherited = key.matches("(?i).*(passwords?|secrets?)") ? key : "";
      return entries.stream().map(entry -> masked(inherited, entry)).toList();
    }
    if (value instanceof String text) {
      return SECRET_KEY.matcher(key).find()
          ? MASK
          : SECRET_WITHIN.matcher(text).replaceAll("$1$2" + MASK);
    }
    return value instanceof Number && key.matches("(?i).*(password|secret)") ? MASK : value;
  }

  private static String galeVersion() {
    try (InputStream file = ShownConf.class.getResourceAsStream("version.properties")) {
      Properties properties = new Properties();
      properties.load(file);
      return properties.getProperty("gale");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
