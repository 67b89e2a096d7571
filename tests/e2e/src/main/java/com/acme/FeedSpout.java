package com.acme;

import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Emits ten tuples a second, and notes each turn of its life. */
final class FeedSpout extends BaseRichSpout implements ICredentialsListener {
  private final Diary diary;
  private transient SpoutOutputCollector collector;

  FeedSpout(Diary diary) {
    this.diary = diary;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
    collector.reportError(
        new IllegalStateException("the feed's own error, with " + conf.get("db.password")));
    diary.write("spout in process " + ProcessHandle.current().pid());
    diary.write("opened as %s with mood %s".formatted(context.getStormId(), conf.get("feed.mood")));
  }

  @Override
  public void nextTuple() {
    collector.emit(new Values("news"));
    Utils.sleep(100);
  }

  @Override
  public void activate() {
    diary.write("activated");
  }

  @Override
  public void deactivate() {
    diary.write("deactivated");
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    diary.write("credentials " + new TreeMap<>(credentials));
  }

  @Override
  public void close() {
    diary.write("closed");
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("item"));
  }
}
