package dev.gale.bench.engine;

import java.io.IOException;
import java.util.Map;

/** An engine whose daemons stay up between topologies, and whose workers descend from them. */
public interface Cluster extends Engine {
  /** The kind of each daemon, by process id. */
  Map<Long, String> daemons() throws IOException;
}
