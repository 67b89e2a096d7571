package dev.gale.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;

/**
 * A topology that Nimbus has accepted.
 *
 * @param conf the whole config: defaults, the cluster's, the submitted, and what Nimbus adds
 * @param topology the user's topology, with {@code topology.tasks} set on every component
 */
public record Submission(Map<String, Object> conf, StormTopology topology) {

  @SuppressWarnings("ArrayRecordComponent") // Lives only inside toBytes and fromBytes.
  private record Encoded(byte[] confJson, byte[] topology) implements Serializable {}

  /** The config travels as JSON, as on Storm, which decides the types that components see. */
  public byte[] toBytes() {
    byte[] confJson = JSONValue.toJSONString(conf).getBytes(UTF_8);
    return Utils.javaSerialize(new Encoded(confJson, Utils.thriftSerialize(topology)));
  }

  public static Submission fromBytes(byte[] bytes) {
    Encoded encoded = Utils.javaDeserialize(bytes, Encoded.class);
    return new Submission(
        new HashMap<>(Utils.parseJson(new String(encoded.confJson(), UTF_8))),
        Utils.thriftDeserialize(StormTopology.class, encoded.topology()));
  }
}
