package dev.gale.examples;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Counts the words of an endless stream of sentences and prints the leaders each second. */
public final class WordCount {
  private WordCount() {}

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("sentences", new SentenceSpout());
    builder.setBolt("split", new SplitBolt(), 2).shuffleGrouping("sentences");
    builder.setBolt("count", new CountBolt(), 2).fieldsGrouping("split", new Fields("word"));
    builder.setBolt("report", new ReportBolt()).globalGrouping("count");

    Config conf = new Config();
    conf.setMaxSpoutPending(1000);
    StormSubmitter.submitTopology("word-count", conf, builder.createTopology());
  }
}
