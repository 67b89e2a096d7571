package dev.gale.bridge.cluster;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job's coordinator has seen of its workers, since its JobManager started. Times are in
 * milliseconds, by the JobManager's clock.
 *
 * @param changedAt when the workers were last all there, or ceased to be
 * @param loss why Flink last restarted the job's tasks, if it has said
 * @param reportingWorkers how many have reported since they were started
 * @param oldestReportAt when the least recent of their reports came
 * @param silence a worker or TaskManager that does not answer, until Flink has replaced it
 * @param mendedAt when a silence or the failure of checkpoints last ended
 */
public record JobCondition(
    long now,
    long changedAt,
    long restarts,
    @Nullable String loss,
    int reportingWorkers,
    long oldestReportAt,
    List<Crashes> crashes,
    @Nullable Trouble silence,
    @Nullable Trouble checkpoints,
    long mendedAt)
    implements Serializable {

  /** Something that is wrong now. */
  public record Trouble(String reason, long since) implements Serializable {}

  /**
   * The crashes of one component. All but {@code total} are about the latest run of them, in which
   * each came soon after the one before.
   */
  public record Crashes(
      String component, long total, long inRun, long firstAt, long lastAt, long longestGap)
      implements Serializable {}
}
