package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.serialized.OldObjects;
import dev.gale.serialized.SerializedParts;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.VersionInfo;
import org.jspecify.annotations.Nullable;

/**
 * What a client of any Storm has sent, as Gale's own would have sent it.
 *
 * @param client null if that has Gale's version, or if the topology holds no Java object
 */
record ClientSubmission(String jsonConf, StormTopology topology, @Nullable StormVersion client) {

  static ClientSubmission of(String jsonConf, StormTopology sent) {
    StormVersion client = versionOf(sent);
    StormTopology topology = OldObjects.translated(sent);
    if (client != null
        && client.needsSetting()
        && JSONValue.parse(String.valueOf(jsonConf)) instanceof Map<?, ?> submitted) {
      Map<Object, Object> conf = new HashMap<>(submitted);
      conf.putIfAbsent(StormVersion.SETTING, client.toString());
      return new ClientSubmission(JSONValue.toJSONString(conf), topology, client);
    }
    return new ClientSubmission(jsonConf, topology, client);
  }

  private static @Nullable StormVersion versionOf(StormTopology topology) {
    String stated = topology.get_storm_version();
    if (VersionInfo.getVersion().equals(stated) || SerializedParts.classesIn(topology).isEmpty()) {
      return null;
    }
    if (stated == null) { // Clients say it since 1.1.
      return StormVersion.parse(OldObjects.isFromBacktype(topology) ? "0.x" : "1.0").orElseThrow();
    }
    return StormVersion.parse(stated)
        .orElseThrow(
            () ->
                new RefusedException(
                    "It comes from Storm %s, which Gale does not know. Submit it with `gale jar`."
                        .formatted(stated)));
  }
}
