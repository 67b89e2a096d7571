package com.acme;

import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** An ordinary Storm spout: a view every second of made-up time, some a little out of order. */
public class PageViewSpout extends BaseRichSpout {
  private static final List<String> PAGES = List.of("/", "/shop", "/", "/help");

  private transient SpoutOutputCollector collector;
  private long next;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void nextTuple() {
    long second = next ^ 3; // Each run of four comes backwards.
    collector.emit("views", new Values(PAGES.get((int) (second % 4)), second * 1000), next++);
    Utils.sleep(1);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declareStream("views", new Fields("page", "millis"));
  }
}
