package dev.gale.examples;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Emits sentences as fast as they are acked, and replays those that fail. */
final class SentenceSpout extends BaseRichSpout {
  private static final List<String> SENTENCES =
      List.of(
          "the wind turns the mill",
          "a storm crosses the sea",
          "the gale drives the rain over the sea",
          "rain follows the wind",
          "a calm sea after a storm");

  private transient SpoutOutputCollector collector;

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    this.collector = collector;
  }

  @Override
  public void nextTuple() {
    emit(SENTENCES.get(ThreadLocalRandom.current().nextInt(SENTENCES.size())));
  }

  @Override
  public void fail(Object sentence) {
    emit(sentence);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("sentence"));
  }

  /** The sentence is its own message id, which is all that a replay needs. */
  private void emit(Object sentence) {
    collector.emit(new Values(sentence), sentence);
  }
}
