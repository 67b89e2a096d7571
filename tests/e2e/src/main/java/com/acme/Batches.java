package com.acme;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.spout.IBatchSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Runs the Trident stream that its argument names, and prints the id of each batch. */
public final class Batches implements IBatchSpout {
  public static void main(String[] args) throws Exception {
    TridentTopology trident = new TridentTopology();
    trident.newStream(args[0], new Batches()).peek(t -> System.out.println("batch " + t.get(0)));
    Config conf = new Config();
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 100);
    StormSubmitter.submitTopology("batches", conf, trident.build());
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context) {}

  @Override
  public void emitBatch(long id, TridentCollector out) {
    out.emit(new Values(id));
  }

  @Override
  public void ack(long id) {}

  @Override
  public void close() {}

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return new Config();
  }

  @Override
  public Fields getOutputFields() {
    return new Fields("id");
  }
}
