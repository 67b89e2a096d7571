package dev.gale.bench.probe;

import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.SingleWriterRecorder;
import org.apache.storm.task.TopologyContext;

/** Times every tuple of a spout from its emit to its ack. It reports as a task of its own. */
public final class CompleteLatencies {
  private static final int SIGNIFICANT_DIGITS = 2;

  private final Map<Object, Long> emittedAt = new HashMap<>();
  private final SingleWriterRecorder latencies = new SingleWriterRecorder(SIGNIFICANT_DIGITS);

  public CompleteLatencies(TopologyContext context) {
    Probe.attach(
        context.getConf(),
        context.getThisTaskId() + "-completions",
        () -> new TaskReport.Completions(latencies.getIntervalHistogram()));
  }

  public void emitted(Object messageId) {
    emittedAt.put(messageId, System.nanoTime());
  }

  /** A second ack is left to the output check. */
  public void acked(Object messageId) {
    Long start = emittedAt.remove(messageId);
    if (start != null) {
      latencies.recordValue(System.nanoTime() - start);
    }
  }
}
