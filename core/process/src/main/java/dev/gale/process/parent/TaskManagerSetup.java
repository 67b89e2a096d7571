package dev.gale.process.parent;

import java.nio.file.Path;
import java.util.List;

/**
 * What a TaskManager gives each worker that it starts.
 *
 * @param logs the folder of its own log, from which Flink serves files
 * @param cache a folder that its workers share, and that lasts as long as it does
 * @param heapMb for a topology that names no heap
 * @param jvmFlags those that the user gave it, which workers inherit
 */
public record TaskManagerSetup(
    String host, Path logs, Path cache, int heapMb, List<String> jvmFlags, Place place) {
  /** Where the TaskManager runs. */
  public enum Place {
    /** On a machine whose memory many workers share. */
    MACHINE,
    /** In a container that was sized for its one worker, and holds files for that. */
    CONTAINER,
    /** The same, where the log is expected on the container's standard output too. */
    POD
  }

  boolean isInContainer() {
    return place != Place.MACHINE;
  }
}
