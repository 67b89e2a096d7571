package dev.gale.compare.replay;

import java.io.Serializable;
import java.util.Map;
import org.apache.storm.generated.StormTopology;

/** What a {@code main} would have sent to Nimbus. */
@SuppressWarnings("ArrayRecordComponent") // It is only passed on.
public record Submitted(String name, Map<String, Object> conf, byte[] topology)
    implements Serializable {
  /** The system property that names the file for it. */
  public static final String FILE = "gale.compare.file";

  /** The system property that names the topology, for a main that submits several. */
  public static final String WANTED = "gale.compare.topology";

  public static Submitted of(String name, Map<String, Object> conf, StormTopology topology)
      throws ReflectiveOperationException {
    return new Submitted(name, Exchange.plainConf(conf), ThriftBytes.of(topology));
  }
}
