package dev.gale.examples.orders;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Splits an order into its product and its quantity. */
final class ParseBolt extends BaseBasicBolt {
  private static final Pattern ORDER = Pattern.compile("(\\w+),(\\d{1,9})");

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    String text = String.valueOf(input.getStringByField(OrderSpout.FIELD));
    Matcher order = ORDER.matcher(text);
    if (order.matches()) {
      collector.emit(new Values(order.group(1), Long.valueOf(order.group(2))));
    } else {
      // It is acked all the same, as a replay would fail again.
      collector.reportError(new IllegalArgumentException("This is no order: " + text));
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("product", "quantity"));
  }
}
