package dev.gale.client;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.GaleNimbus;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;

/** What gives a LocalCluster its Flink: the {@code gale} command, or else gale-testing. */
public interface LocalClusterHost {

  /**
   * A Nimbus with topologies of its own, which run in this JVM.
   *
   * @param flink to be closed after the Nimbus
   */
  record Instance(GaleNimbus nimbus, Closeable flink) {}

  Instance open(Map<String, Object> clusterConf) throws IOException;

  static LocalClusterHost find() {
    return EmbeddedSession.current()
        .or(
            () ->
                ServiceLoader.load(LocalClusterHost.class, LocalClusterHost.class.getClassLoader())
                    .findFirst())
        .orElseThrow(
            () ->
                new RefusedException(
                    "LocalCluster has no Flink here. Run the main with 'gale local' or 'gale jar',"
                        + " or put dev.gale:gale-testing on the class path."));
  }
}
