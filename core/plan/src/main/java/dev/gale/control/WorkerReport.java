package dev.gale.control;

import dev.gale.bridge.worker.WorkerHost;
import java.io.Serializable;
import java.util.Map;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * A worker's figures.
 *
 * @param executors by their index in the plan
 * @param observations by the id of their {@link SamplingRequest}
 * @param hasOpened whether every spout and bolt has
 * @param isDrained whether its spouts are inactive, with nothing pending, and its queues empty
 * @param condition null, as is {@code usage}, if an earlier release started the worker
 * @param recent only in a report that was asked for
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
    Map<Integer, Vitals> vitals,
    int port,
    @Nullable WorkerCondition condition,
    @Nullable Usage usage,
    @Nullable Recent recent)
    implements Serializable {

  public WorkerReport {
    port = port == 0 ? WorkerHost.FIRST_PORT + worker : port; // A job of format 1 sends none.
  }

  public byte[] toBytes() {
    return Utils.javaSerialize(this);
  }

  public static WorkerReport fromBytes(byte[] bytes) {
    return Utils.javaDeserialize(bytes, WorkerReport.class);
  }
}
