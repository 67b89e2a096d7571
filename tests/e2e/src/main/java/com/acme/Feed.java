package com.acme;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.TopologyBuilder;

/** Submits an endless topology. Its arguments are a name, and the file for its {@link Diary}. */
public final class Feed {
  private Feed() {}

  public static void main(String[] args) throws Exception {
    Diary diary = new Diary(args[1]);
    diary.write("main ran");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("feed", new FeedSpout(diary));
    builder
        .setBolt("witness", new Witness(diary), 1)
        .setNumTasks(2)
        .allGrouping("feed")
        .addConfiguration("layer.override", "component");
    Config conf = new Config();
    conf.put("db.password", "hunter2");
    StormSubmitter.submitTopology(args[0], conf, builder.createTopology());
  }
}
