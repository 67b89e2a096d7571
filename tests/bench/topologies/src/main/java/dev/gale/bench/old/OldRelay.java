package dev.gale.bench.old;

import backtype.storm.Config;
import backtype.storm.StormSubmitter;
import backtype.storm.generated.AlreadyAliveException;
import backtype.storm.generated.InvalidTopologyException;
import backtype.storm.spout.SpoutOutputCollector;
import backtype.storm.task.OutputCollector;
import backtype.storm.task.TopologyContext;
import backtype.storm.topology.OutputFieldsDeclarer;
import backtype.storm.topology.TopologyBuilder;
import backtype.storm.topology.base.BaseRichBolt;
import backtype.storm.topology.base.BaseRichSpout;
import backtype.storm.tuple.Fields;
import backtype.storm.tuple.Tuple;
import backtype.storm.tuple.Values;
import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.ProbeFiles;
import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** The acked relay, compiled against Storm 0.9 into a jar of its own. */
// Storm 0.9 declares its config as a raw map, and calls methods that NullAway does not know.
@SuppressWarnings({"rawtypes", "unchecked", "NullAway.Init"})
public final class OldRelay {
  private OldRelay() {}

  /** Takes the topology's name and the probe's directory. */
  public static void main(String[] args) throws AlreadyAliveException, InvalidTopologyException {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new Source(), 1);
    builder.setBolt("relay", new Relay(), 1).shuffleGrouping("source");
    builder.setBolt("sink", new Sink(), 1).shuffleGrouping("relay");
    Config config = new Config();
    config.setMaxSpoutPending(5_000);
    config.put(ProbeFiles.DIRECTORY_SETTING, args[1]);
    StormSubmitter.submitTopology(args[0], config, builder.createTopology());
  }

  private static final class Source extends BaseRichSpout {
    private transient SpoutOutputCollector collector;
    private transient SourceAccount account;
    private long next;

    @Override
    public void open(Map conf, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
      account = new SourceAccount(conf, context.getThisTaskId());
    }

    @Override
    public void nextTuple() {
      if (account.mayEmit()) {
        account.emitted.add(next);
        collector.emit(new Values("key", next), next);
        next++;
      }
    }

    @Override
    public void ack(Object id) {
      account.acked.add((Long) id);
    }

    @Override
    public void fail(Object id) {
      account.failed.add((Long) id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key", "number"));
    }
  }

  private static class Relay extends BaseRichBolt {
    transient OutputCollector collector;

    TaskReport report() {
      return new TaskReport.Stage();
    }

    @Override
    public void prepare(Map conf, TopologyContext context, OutputCollector collector) {
      this.collector = collector;
      Probe.attach(conf, Integer.toString(context.getThisTaskId()), this::report);
    }

    @Override
    public void execute(Tuple input) {
      collector.emit(input, new Values(input.getValue(0), input.getLong(1)));
      collector.ack(input);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("key", "number"));
    }
  }

  private static final class Sink extends Relay {
    private transient Tally received;

    @Override
    public void prepare(Map conf, TopologyContext context, OutputCollector collector) {
      received = new Tally();
      super.prepare(conf, context, collector);
    }

    @Override
    TaskReport report() {
      return new TaskReport.Numbers(received.total(), new Histogram(1));
    }

    @Override
    public void execute(Tuple input) {
      received.add(input.getLong(1));
      collector.ack(input);
    }
  }
}
