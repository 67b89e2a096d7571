package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import org.HdrHistogram.SingleWriterRecorder;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** Counts the numbers that arrive and, where they are times, how late they are. */
final class NumberSink extends BaseRichBolt {
  private static final int SIGNIFICANT_DIGITS = 3;

  private enum Latency {
    NONE,
    SINCE_NUMBER,
    IN_FIRST_VALUE
  }

  private final Latency latency;

  private transient OutputCollector collector;
  private transient Tally received;
  private transient SingleWriterRecorder latencies;

  private NumberSink(Latency latency) {
    this.latency = latency;
  }

  static NumberSink counting() {
    return new NumberSink(Latency.NONE);
  }

  /** Takes each number as the {@link System#nanoTime} at which its tuple was due to be sent. */
  static NumberSink timing() {
    return new NumberSink(Latency.SINCE_NUMBER);
  }

  /** Takes each tuple's first value as the nanoseconds that its sender has measured. */
  static NumberSink ofMeasured() {
    return new NumberSink(Latency.IN_FIRST_VALUE);
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
    received = new Tally();
    latencies = new SingleWriterRecorder(SIGNIFICANT_DIGITS);
    Probe.attach(
        context, () -> new TaskReport.Numbers(received.total(), latencies.getIntervalHistogram()));
  }

  @Override
  public void execute(Tuple input) {
    long number = input.getLong(1);
    if (latency != Latency.NONE) {
      latencies.recordValue(
          latency == Latency.SINCE_NUMBER ? System.nanoTime() - number : input.getLong(0));
    }
    received.add(number);
    collector.ack(input);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
