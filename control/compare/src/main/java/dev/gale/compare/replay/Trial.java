package dev.gale.compare.replay;

import java.io.File;
import java.io.Serializable;
import java.time.Duration;
import java.util.Set;

/**
 * What one process is to do.
 *
 * @param samples the folder of the recording
 * @param spouts the user's own, which are recorded or replayed
 * @param batchComponents those of Trident's that hold one of the user's spouts
 * @param idle the components that must not run
 */
public record Trial(
    boolean isRecording,
    int zooKeeperPort,
    File samples,
    Set<String> spouts,
    Set<String> batchComponents,
    Set<String> idle,
    Limits limits)
    implements Serializable {
  public static final String FILE = "trial";

  /** Has the {@link Submitted} topology. It is apart, since every stand-in holds the trial. */
  public static final String TOPOLOGY_FILE = "topology";

  /**
   * How long it goes on.
   *
   * @param tuples how many are recorded from each task
   * @param settling how long the spouts must be quiet for a replay to be over
   * @param load how long the sample is then repeated, to measure its cost
   */
  public record Limits(int tuples, Duration recording, Duration settling, Duration load)
      implements Serializable {}
}
