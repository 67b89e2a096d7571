package dev.gale.nimbus.views;

import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.Origins;
import dev.gale.secrets.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.Principal;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.storm.Config;
import org.apache.storm.security.auth.ReqContext;

/** Config as clients get to see it: without the cluster's secrets. */
public final class ShownConf {
  public static final String HOSTING = "gale.hosting";

  private ShownConf() {}

  public static Map<String, Object> ofCluster(Map<String, Object> clusterConf, Hosting hosting) {
    Map<String, Object> shown = new HashMap<>();
    clusterConf.forEach((key, value) -> shown.put(key, Secrets.masked(key, value)));
    shown.put("gale.version", galeVersion());
    shown.put(HOSTING, hosting.name());
    return shown;
  }

  /** What the submitter set is theirs to read back. Others who may read it get no secret. */
  public static Map<String, Object> ofTopology(Map<String, Object> conf) {
    Principal caller = ReqContext.context().principal();
    boolean isOwn =
        caller == null || caller.getName().equals(conf.get(Config.TOPOLOGY_SUBMITTER_PRINCIPAL));
    Map<String, Object> shown = new HashMap<>(conf);
    shown.remove(Origins.KEY);
    shown.replaceAll(
        (key, value) ->
            isOwn && Origins.isSubmitted(conf, key) ? value : Secrets.masked(key, value));
    return shown;
  }

  private static String galeVersion() {
    try (InputStream file =
        ShownConf.class.getResourceAsStream("/dev/gale/nimbus/version.properties")) {
      Properties properties = new Properties();
      properties.load(file);
      return properties.getProperty("gale");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
