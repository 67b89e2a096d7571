package dev.gale.fleet.migrate;

import dev.gale.fleet.storm.SavedTopology;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;

/** One saved topology's place on Storm, or on Gale. */
interface Side {
  SavedTopology saved();

  /** As {@code storm list} has it. Empty if this cluster has no topology of that name. */
  Optional<String> status() throws Exception;

  /** Submits it inactive, so that it reads nothing yet. */
  void stage() throws Exception;

  /** Returns once it could start at once. */
  void awaitWorkers() throws Exception;

  void activate() throws Exception;

  /** Throws if it does not run well. */
  void awaitHealthy() throws Exception;

  void kill(KillOptions options) throws Exception;

  /** Called once it is no longer listed. */
  void awaitLastCommit() throws InterruptedException;
}
