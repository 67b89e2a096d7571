package com.acme;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/**
 * Topologies that note each message of a topic in a file of their name. Their spouts would start
 * over under a new topology id. Arguments: the broker, the folder, and the names.
 */
public final class Reader {
  public static final String TOPIC = "numbers";
  public static final String BOLT = "note";

  /** A topology of this name crashes on Gale. */
  public static final String HOMESICK = "homesick";

  /** A topology of this name has the blob of this key. */
  public static final String WITH_BLOB = "motto";

  private Reader() {}

  public static void main(String[] args) throws Exception {
    for (int i = 2; i < args.length; i++) {
      String name = args[i];
      TopologyBuilder builder = new TopologyBuilder();
      builder.setSpout(
          "kafka",
          new KafkaSpout<>(
              KafkaSpoutConfig.builder(args[0], TOPIC)
                  .setProp("group.id", name)
                  .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
                  .setOffsetCommitPeriodMs(1000)
                  .build()));
      builder.setBolt(BOLT, new Note(args[1], name), 1).setNumTasks(4).shuffleGrouping("kafka");
      Config conf = new Config();
      conf.setMessageTimeoutSecs(3);
      // Many idle workers of Storm's would otherwise fill a small machine.
      conf.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
      conf.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, 50_000);
      conf.put(Config.TOPOLOGY_BATCH_FLUSH_INTERVAL_MILLIS, 50);
      if (name.equals(WITH_BLOB)) {
        conf.put(Config.TOPOLOGY_BLOBSTORE_MAP, Map.of(WITH_BLOB, Map.of()));
      }
      StormSubmitter.submitTopology(name, conf, builder.createTopology());
    }
  }

  /** Each line has the message, the time, the engine, the task, and what the topology was given. */
  private static final class Note extends BaseBasicBolt {
    private final String folder;
    private final String name;
    private transient String place;

    Note(String folder, String name) {
      this.folder = folder;
      this.name = name;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      String engine = conf.containsKey("topology.gale.origins") ? "gale" : "storm";
      if (name.equals(HOMESICK) && engine.equals("gale")) {
        throw new IllegalStateException("This bolt runs only on Storm");
      }
      try {
        Object given =
            name.equals(WITH_BLOB) ? Files.readString(Path.of(WITH_BLOB)) : conf.get("acme.region");
        place = "%s %d %s".formatted(engine, context.getThisTaskId(), given);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      String line =
          "%s %d %s\n"
              .formatted(input.getStringByField("value"), System.currentTimeMillis(), place);
      try {
        Files.writeString(Path.of(folder, name), line, CREATE, APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
