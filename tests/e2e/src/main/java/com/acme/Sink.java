package com.acme;

import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.slf4j.LoggerFactory;

/** Checks each tuple, and reports the settings whose keys start with "layer.". */
class Sink extends BaseBasicBolt {
  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    Layers.print("bolt", conf);
    LoggerFactory.getLogger(Sink.class).info("the sink's own log line");
    LoggerFactory.getLogger("org.apache.kafka.Client").warn("library chatter");
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    if (!((Parcel) input.getValue(1)).label.equals("n" + input.getInteger(0))) {
      throw new IllegalStateException("Damaged parcel");
    }
  }

  @Override
  public void cleanup() {
    System.out.println("sink: cleaned up");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
