package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.Total;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.windowing.TupleWindow;

/**
 * Adds up numbers in sliding windows. They slide by count: a window of time would tie the
 * throughput to the max pending, and may drop a tuple on its edge.
 */
final class Windows {
  private static final Count LENGTH = Count.of(1_000);
  private static final Count SLIDE = Count.of(500);
  private static final long FILLER = -1;

  private Windows() {}

  static StormTopology topology(boolean tracked) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", new Source(tracked), 1);
    builder
        .setBolt("window", new Sum().withWindow(LENGTH, SLIDE), 2)
        .fieldsGrouping("source", new Fields(NumberSpout.KEY));
    builder.setBolt("sink", new TotalSink(), 1).shuffleGrouping("window");
    return builder.createTopology();
  }

  private static final class Source extends SequenceSpout {
    Source(boolean tracked) {
      super(tracked);
    }

    /** Only more tuples push the last ones out of their windows. */
    @Override
    void whileStopped() {
      emitUncounted(withNextKey(FILLER));
    }
  }

  /** Emits the total of what is new in each window, anchored to the whole window. */
  private static final class Sum extends BaseWindowedBolt {
    @SuppressWarnings("NullAway.Init") // Set in prepare.
    private transient OutputCollector collector;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      this.collector = collector;
      Probe.attach(context, TaskReport.Stage::new);
    }

    @Override
    public void execute(TupleWindow window) {
      Tally tally = new Tally();
      for (Tuple tuple : window.getNew()) {
        long number = tuple.getLong(1);
        if (number != FILLER) {
          tally.add(number);
        }
      }
      Total total = tally.total();
      collector.emit(new Values(total.count(), total.checksum()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(TotalSink.FIELDS);
    }
  }
}
