package com.acme;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * "chatter" logs in every way, and gives away the password that is its first argument. Its JVM
 * crashes unless the file that is the second argument exists, which it then does.
 */
public final class Chatter extends BaseRichSpout {
  private static final Logger LOG = LoggerFactory.getLogger(Chatter.class);
  private static final int LINES = 1500;

  private final File crashed;

  private Chatter(File crashed) {
    this.crashed = crashed;
  }

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("talker", new Chatter(new File(args[1])));
    Config conf = new Config();
    conf.put("dbPass", args[0]);
    conf.put("app.partition.key", "customer");
    StormSubmitter.submitTopology("chatter", conf, builder.createTopology());
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    String login = conf.get("app.partition.key") + " with " + conf.get("dbPass");
    crashOnce(login);
    LOG.info("Logged <b id=\"x\">{}</b>", login);
    System.out.println("Printed " + login);
    out.reportError(new IllegalStateException("Refused " + login, new IOException("deep cause")));
    new Thread(Chatter::talk, "own-thread").start();
  }

  private void crashOnce(String login) {
    try {
      if (crashed.createNewFile()) {
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8)
            .println("Native " + login);
        Runtime.getRuntime().halt(7);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void talk() {
    for (int i = 1; i <= LINES; i++) {
      LOG.info("Line {} of {}", i, LINES);
    }
  }

  @Override
  public void nextTuple() {}

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
