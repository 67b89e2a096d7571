package dev.gale.plan;

import dev.gale.config.OldSettings;
import dev.gale.store.Document;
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
  /** No submit can set it: admission refuses the keys that it does not know. */
  private static final String SEPARATE_WORKERS = "gale.separate.workers";

  /**
   * For workers that are the subtasks of one Flink operator. Each cuts by itself and stores its own
   * state, no tuple passes between them, and no ack waits for a checkpoint.
   */
  public Submission withSeparateWorkers() {
    return new Submission(Utils.merge(conf, Map.of(SEPARATE_WORKERS, true)), topology);
  }

  public boolean hasSeparateWorkers() {
    return conf.containsKey(SEPARATE_WORKERS);
  }

  /** The config travels as JSON, as on Storm, which decides the types that components see. */
  public byte[] toBytes() {
    return Document.encode(
        Map.of(
            "conf", JSONValue.toJSONString(conf),
            "topology", Document.base64(Utils.thriftSerialize(topology))));
  }

  public static Submission fromBytes(byte[] bytes) {
    Document stored = Document.decode("A topology's submission", bytes);
    Map<String, Object> conf = new HashMap<>(Utils.parseJson(stored.text("conf")));
    OldSettings.restoreLongs(conf);
    return new Submission(
        conf, Utils.thriftDeserialize(StormTopology.class, stored.bytes("topology")));
  }
}
