package com.acme;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * On two workers, emits the name of each file in QUEUE/in, and deletes the file once it is acked. A
 * bolt in each worker stores the names, and writes all that it holds to QUEUE/held-INDEX. QUEUE is
 * its argument, or /queue.
 */
@SuppressWarnings("NullAway.Init") // Storm fills the fields in.
public final class FileQueue {

  private FileQueue() {}

  public static void main(String[] args) throws TException {
    TopologyBuilder builder = new TopologyBuilder();
    String queue = args.length > 0 ? args[0] : "/queue";
    builder.setSpout("files", new Names(queue + "/in"));
    builder.setBolt("store", new Store(queue), 2).allGrouping("files");
    Config conf = new Config();
    conf.setNumWorkers(2);
    conf.setEnvironment(Map.of("PATH", "/opt/acme/bin"));
    StormSubmitter.submitTopology("queue", conf, builder.createTopology());
  }

  private static final class Names extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private transient Set<Object> pending;
    private final String in;

    Names(String in) {
      this.in = in;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      this.out = out;
      pending = new HashSet<>();
    }

    @Override
    public void nextTuple() {
      for (String name : Objects.requireNonNull(new File(in).list())) {
        if (pending.add(name)) {
          out.emit(new Values(name), name);
        }
      }
    }

    @Override
    public void ack(Object name) {
      try {
        Files.deleteIfExists(Path.of(in, name.toString()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void fail(Object name) {
      pending.remove(name);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("name"));
    }
  }

  private static final class Store extends BaseStatefulBolt<KeyValueState<String, String>> {
    private transient KeyValueState<String, String> state;
    private transient OutputCollector out;
    private transient Path report;
    private final String queue;

    Store(String queue) {
      this.queue = queue;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
      this.out = out;
      report = Path.of(queue, "held-" + context.getThisTaskIndex());
    }

    @Override
    public void initState(KeyValueState<String, String> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple input) {
      state.put(input.getString(0), System.getenv("PATH"));
      Set<String> held = new TreeSet<>();
      state.forEach(entry -> held.add(entry.getKey() + " " + entry.getValue()));
      try {
        Files.write(report, held);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      out.ack(input);
    }
  }
}
