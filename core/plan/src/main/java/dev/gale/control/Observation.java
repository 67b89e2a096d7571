package dev.gale.control;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one worker saw for a {@link SamplingRequest}. A share is a part of the sampled time, from 0
 * to 1.
 */
public record Observation(Jvm jvm, List<OfExecutor> executors) implements Serializable {
  /**
   * The worker's process, which other workers and topologies may run in too.
   *
   * @param usedCores by the whole process
   * @param machineLoad the share of all cores that any process used, or negative if unknown
   * @param paused the share for which the garbage collector stopped every thread
   * @param heapKept the bytes that the latest collections left
   */
  public record Jvm(
      String host,
      long pid,
      int cores,
      double usedCores,
      double machineLoad,
      double paused,
      long collections,
      long heapKept,
      long heapMax)
      implements Serializable {}

  /**
   * One executor.
   *
   * @param index its place in the plan
   * @param time the share of each activity
   * @param cores the CPU time of its thread over the sampled time
   * @param allocated bytes a second
   * @param queued the mean length of its queue
   * @param timedOut the most trees that one of a spout's timeout sweeps failed. The last sweep
   *     before the sampling counts, since that may fall between two.
   */
  public record OfExecutor(
      int index,
      Map<Activity, Double> time,
      List<Site> sites,
      double cores,
      double allocated,
      double queued,
      Flow perSecond,
      Flow ever,
      long timedOut,
      List<Holding> holdings)
      implements Serializable {}

  /** A place in the code, and the share that an executor spent there in one activity. */
  public record Site(Activity activity, String frame, double share) implements Serializable {}

  /**
   * Tuples of the user's streams.
   *
   * @param received those executed, and those that joined the queue
   * @param emptyCalls rounds of {@code nextTuple} that emitted nothing
   */
  public record Flow(
      double emitted, double received, double executed, double acked, double emptyCalls)
      implements Serializable {}

  /**
   * An input of which a bolt had kept tracked tuples unacked before the sampling began. The counts
   * run from the worker's start.
   *
   * @param settled acked or failed
   */
  public record Holding(String source, String stream, long executed, long settled)
      implements Serializable {}
}
