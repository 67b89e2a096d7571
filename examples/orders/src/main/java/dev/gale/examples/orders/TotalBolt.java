package dev.gale.examples.orders;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each product's total in its state, emits it, and logs each time it passes a hundred. */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
final class TotalBolt extends BaseStatefulBolt<KeyValueState<String, Long>> {
  private static final Logger LOG = LoggerFactory.getLogger(TotalBolt.class);

  private transient OutputCollector collector;
  private transient KeyValueState<String, Long> totals;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    totals = state;
    state.forEach(kept -> LOG.info("Going on from {} of {}", kept.getValue(), kept.getKey()));
  }

  @Override
  public void execute(Tuple input) {
    String product = input.getStringByField("product");
    long before = totals.get(product, 0L);
    long total = before + input.getLongByField("quantity");
    totals.put(product, total);
    if (total / 100 > before / 100) {
      LOG.info("Sold {} of {}", total, product);
    }
    collector.emit(input, new Values(product, total));
    collector.ack(input);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("product", "total"));
  }
}
