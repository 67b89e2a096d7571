package com.acme;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** An ordinary stateful Storm bolt: adds each payment to its account, and emits the balance. */
public class BalanceBolt extends BaseStatefulBolt<KeyValueState<String, Long>> {
  private transient KeyValueState<String, Long> balances;
  private transient OutputCollector collector;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void initState(KeyValueState<String, Long> state) {
    balances = state;
  }

  @Override
  public void execute(Tuple payment) {
    String account = payment.getStringByField("account");
    long balance = balances.get(account, 0L) + payment.getLongByField("cents");
    balances.put(account, balance);
    collector.emit("balances", payment, new Values(account, balance));
    collector.ack(payment);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream("balances", new Fields("account", "balance"));
  }
}
