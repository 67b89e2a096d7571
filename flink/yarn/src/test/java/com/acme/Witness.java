package com.acme;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.slf4j.LoggerFactory;

/** A topology of two workers, each of which keeps a file up to date with what it sees. */
public final class Witness {
  public static final String TEXT = "a \"b\"  $HOME `id` {{PWD}} <LOG_DIR> \\ ;é";

  private Witness() {}

  /** Takes the topology's name, and the folder for the files. */
  public static void main(String[] args) throws Exception {
    Files.writeString(Path.of(args[1], "main"), "ran\n", CREATE, APPEND);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("witness", new Spout(args[1]), 2);
    builder.setBolt("sink", new Sink(args[1]), 2).allGrouping("witness");
    Config conf = new Config();
    conf.setNumWorkers(2);
    conf.setMaxSpoutPending(1);
    conf.put(Config.TOPOLOGY_ENVIRONMENT, Map.of("TEXT", TEXT + "'"));
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, List.of("-Xmx300m", "-Dtext=" + TEXT));
    StormSubmitter.submitTopology(args[0], conf, builder.createTopology());
  }

  /** What the spout with this index has seen. */
  public static Properties read(Path folder, int index) throws IOException {
    Properties seen = new Properties();
    try (Reader file = Files.newBufferedReader(folder.resolve("worker-" + index))) {
      seen.load(file);
    }
    return seen;
  }

  private static final class Spout extends BaseRichSpout {
    private final String folder;
    private final Properties seen = new Properties();
    private transient SpoutOutputCollector collector;
    private int index;

    Spout(String folder) {
      this.folder = folder;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      collector = out;
      index = context.getThisTaskIndex();
      LoggerFactory.getLogger(Witness.class).info("The witness is open");
      seen.put("pid", String.valueOf(ProcessHandle.current().pid()));
      seen.put("instance", UUID.randomUUID().toString());
      seen.put("id", conf.get(Config.STORM_ID));
      seen.put("flags", ManagementFactory.getRuntimeMXBean().getInputArguments().toString());
      seen.put("property", System.getProperty("text", ""));
      seen.put("variable", System.getenv().getOrDefault("TEXT", ""));
      for (String file : List.of("blob.txt", "shipped.txt")) {
        try {
          seen.put(file, Files.readString(Path.of(file)));
        } catch (IOException absent) {
          seen.put(file, absent.toString());
        }
      }
      note("state", "open");
    }

    @Override
    public void activate() {
      note("state", "active");
    }

    @Override
    public void deactivate() {
      note("state", "inactive");
    }

    @Override
    public void nextTuple() {
      if (!seen.containsKey("acked")) {
        collector.emit(new Values(index), index);
      }
    }

    /** The tuple went to both workers. */
    @Override
    public void ack(Object id) {
      note("acked", "yes");
    }

    @Override
    public void close() {
      note("state", "closed");
    }

    private void note(String key, String value) {
      seen.put(key, value);
      try {
        Path draft = Files.createTempFile(Path.of(folder), "draft", "");
        try (Writer out = Files.newBufferedWriter(draft)) {
          seen.store(out, null);
        }
        Files.move(draft, Path.of(folder, "worker-" + index), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("index"));
    }
  }

  /** Counts its tuples in managed state. */
  private static final class Sink extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private final String folder;
    private transient KeyValueState<String, Integer> state;
    private transient OutputCollector collector;

    Sink(String folder) {
      this.folder = folder;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      collector = out;
    }

    @Override
    public void initState(KeyValueState<String, Integer> restored) {
      state = restored;
    }

    @Override
    public void execute(Tuple input) {
      state.put("tuples", state.get("tuples", 0) + 1);
      try {
        Files.writeString(Path.of(folder, "tuple-" + state.get("tuples")), "");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      collector.ack(input);
    }
  }
}
