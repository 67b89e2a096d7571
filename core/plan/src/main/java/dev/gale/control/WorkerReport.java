package dev.gale.control;

import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.utils.Utils;

/**
 * A worker's figures. It sends a new report only when they have changed.
 *
 * @param executors by their index in the plan
 * @param observations by the id of their {@link SamplingRequest}
 * @param hasOpened whether every spout and bolt has
 * @param isDrained whether its spouts are inactive, with nothing pending, and its queues empty
 */
public record WorkerReport(
    int worker,
    String host,
    long startedAtMillis,
    Map<Integer, ExecutorStats> executors,
    Map<String, Observation> observations,
    boolean hasOpened,
    boolean isDrained,
    long takenAtMillis,
    Map<Integer, Vitals> vitals)
    implements Serializable {

  public WorkerReport {
    vitals = Objects.requireNonNullElse(vitals, Map.of()); // A job of an earlier release has none.
  }

  public byte[] toBytes() {
    return Utils.javaSerialize(this);
  }

  public static WorkerReport fromBytes(byte[] bytes) {
    return Utils.javaDeserialize(bytes, WorkerReport.class);
  }
}
