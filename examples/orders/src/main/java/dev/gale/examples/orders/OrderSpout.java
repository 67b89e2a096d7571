package dev.gale.examples.orders;

import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Makes up about twenty orders a second, such as "kite,3", and replays those that fail. */
final class OrderSpout extends BaseRichSpout {
  static final String FIELD = "order";

  private static final List<String> PRODUCTS = List.of("kite", "sail", "umbrella");
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private transient SpoutOutputCollector collector;
  private long next;
  private long lastEmitNanos;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    lastEmitNanos = System.nanoTime();
  }

  @Override
  public void nextTuple() {
    long now = System.nanoTime();
    if (now - lastEmitNanos >= PAUSE_NANOS) {
      lastEmitNanos = now;
      emit(next++);
    }
  }

  @Override
  public void fail(Object number) {
    emit((Long) number);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields(FIELD));
  }

  private void emit(long number) {
    String product = PRODUCTS.get((int) (number % PRODUCTS.size()));
    collector.emit(new Values(product + "," + (1 + number % 4)), number);
  }
}
