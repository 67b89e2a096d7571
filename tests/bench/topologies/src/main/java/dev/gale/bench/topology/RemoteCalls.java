package dev.gale.bench.topology;

import java.util.Map;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.drpc.ReturnResults;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;

/**
 * A DRPC function that echoes a number. Its callers are spouts, which pass the answers to a sink.
 */
final class RemoteCalls {
  private static final String FUNCTION = "echo";
  private static final int CALLERS = 8;

  /** Storm's own spout and bolt do not report. */
  static final int PROBED_TASKS = CALLERS + 2;

  private RemoteCalls() {}

  static StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("requests", new DRPCSpout(FUNCTION), 1);
    builder.setBolt("echo", new Echo(), 1).shuffleGrouping("requests");
    builder.setBolt("answers", new ReturnResults(), 1).shuffleGrouping("echo");
    builder.setSpout("callers", new Caller(), CALLERS);
    builder.setBolt("sink", NumberSink.ofMeasured(), 1).shuffleGrouping("callers");
    return builder.createTopology();
  }

  private static final class Echo extends ReportingBolt {
    Echo() {
      super("result", "return-info");
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getValue(0), input.getValue(1)));
    }
  }

  private static final class Caller extends SourceSpout {
    private transient DRPCClient client;
    private long next;

    Caller() {
      super(true);
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      super.open(conf, context, collector);
      next = context.getThisTaskIndex();
      try {
        client = DRPCClient.getConfiguredClient(conf);
      } catch (TException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    void emitNext() {
      try {
        long start = System.nanoTime();
        String answer = client.execute(FUNCTION, Long.toString(next));
        emit(new Values(System.nanoTime() - start, Long.valueOf(answer)), next);
        next += CALLERS;
      } catch (TException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("nanos", "number"));
    }
  }
}
