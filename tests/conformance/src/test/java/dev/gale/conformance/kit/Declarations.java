package dev.gale.conformance.kit;

import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;

/** The streams and settings that a scripted component declares. */
final class Declarations implements Serializable {
  private record Declared(boolean direct, List<String> fields) implements Serializable {}

  private final Map<String, Declared> streams = new LinkedHashMap<>();
  private final Map<String, Object> conf = new HashMap<>();

  /** Begins with the default stream, whose one field is {@code n}. */
  Declarations() {
    stream(Utils.DEFAULT_STREAM_ID, false, "n");
  }

  void stream(String name, boolean direct, String... fields) {
    streams.put(name, new Declared(direct, List.of(fields)));
  }

  Map<String, Object> conf() {
    return conf;
  }

  void declareTo(OutputFieldsDeclarer declarer) {
    streams.forEach((name, s) -> declarer.declareStream(name, s.direct(), new Fields(s.fields())));
  }
}
