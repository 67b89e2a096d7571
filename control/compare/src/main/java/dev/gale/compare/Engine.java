package dev.gale.compare;

import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.generated.StormTopology;

/** What can run {@link dev.gale.compare.replay.TrialMain}. Its {@code toString} is its name. */
interface Engine {
  /** {@code folder} has the trial. */
  ProcessBuilder command(Path folder) throws IOException;

  /** The topology as this engine reads it. */
  StormTopology topologyOf(SavedTopology saved);

  Map<String, Object> confOf(SavedTopology saved);
}
