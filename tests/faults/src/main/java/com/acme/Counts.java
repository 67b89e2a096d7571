package com.acme;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Counts the words of a Kafka topic. Arguments: the broker, a folder for the counts, and a {@link
 * Release}.
 */
public final class Counts {
  /** Also its topic and its consumer group. */
  public static final String NAME = "counts";

  public static final int COUNT_TASKS = 5;

  /** What differs between the builds of this topology. */
  public enum Release {
    FIRST,
    /** Its task ids are others. */
    WITH_ANOTHER_BOLT,
    BROKEN,
    REGROUPED
  }

  private Counts() {}

  public static void main(String[] args) throws TException {
    Release release = Release.valueOf(args[2]);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "lines",
        new KafkaSpout<>(
            KafkaSpoutConfig.builder(args[0], NAME)
                .setProp(ConsumerConfig.GROUP_ID_CONFIG, NAME)
                // Under a new topology id, this would read it all again.
                .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.EARLIEST)
                .setOffsetCommitPeriodMs(1500)
                .build()),
        2);
    builder.setBolt("split", new Split(false), 3).shuffleGrouping("lines");
    if (release == Release.WITH_ANOTHER_BOLT || release == Release.BROKEN) {
      builder.setBolt("audit", new Split(release == Release.BROKEN), 2).shuffleGrouping("lines");
    }
    BoltDeclarer count = builder.setBolt("count", new Count(args[1]), 2).setNumTasks(COUNT_TASKS);
    if (release == Release.REGROUPED) {
      count.shuffleGrouping("split");
    } else {
      count.fieldsGrouping("split", new Fields("word"));
    }
    Config conf = new Config();
    conf.setNumWorkers(2);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 300);
    StormSubmitter.submitTopology(NAME, conf, builder.createTopology());
  }

  private static final class Split extends BaseBasicBolt {
    private final boolean isBroken;

    Split(boolean isBroken) {
      this.isBroken = isBroken;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      if (isBroken) {
        throw new IllegalStateException("this release is broken");
      }
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      for (String word : input.getStringByField("value").split(" ", -1)) {
        out.emit(new Values(word));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  /** Shows its state in a file at each commit. */
  @SuppressWarnings("NullAway.Init") // Storm fills the fields in.
  private static final class Count extends BaseStatefulBolt<KeyValueState<String, Long>> {
    private final String folder;
    private transient KeyValueState<String, Long> counts;
    private transient OutputCollector out;
    private int place;

    Count(String folder) {
      this.folder = folder;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
      place = context.getThisTaskIndex();
    }

    @Override
    public void initState(KeyValueState<String, Long> state) {
      counts = state;
    }

    @Override
    public void execute(Tuple input) {
      counts.put(input.getString(0), counts.get(input.getString(0), 0L) + 1);
      out.ack(input);
    }

    @Override
    public void preCommit(long txid) {
      List<String> lines = new ArrayList<>();
      counts.forEach(count -> lines.add(count.getKey() + " " + count.getValue()));
      try {
        Path draft = Files.write(Files.createTempFile(Path.of(folder), "draft", ""), lines);
        Files.move(draft, Path.of(folder, "task-" + place), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
