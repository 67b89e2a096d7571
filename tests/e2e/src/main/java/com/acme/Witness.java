package com.acme;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes what its worker gives it, and each change to that. */
final class Witness extends BaseBasicBolt {
  private static final Logger LOG = LoggerFactory.getLogger(Witness.class);

  private final Diary diary;
  private final Map<String, Object> seen = new HashMap<>();

  Witness(Diary diary) {
    this.diary = diary;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    LOG.info("witness of {} is ready", context.getStormId());
    LOG.info("its config is {}", conf);
    diary.write("bolt in process " + ProcessHandle.current().pid());
    diary.write("flag: " + System.getProperty("db.password"));
    diary.write("zone: " + System.getenv("ZONE"));
    note("override", String.valueOf(conf.get("layer.override")));
    note("extra jar", Witness.class.getResource("/extra.txt") != null);
    note("artifact", Witness.class.getResource("/artifact.txt") != null);
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    note("debug", LOG.isDebugEnabled());
    try {
      note("blob", Files.readString(Path.of("motto.txt")));
    } catch (IOException e) {
      note("blob", "missing");
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}

  private void note(String subject, Object value) {
    if (!value.equals(seen.put(subject, value))) {
      diary.write(subject + ": " + value);
      LOG.info("{} is now {}", subject, value);
    }
  }
}
