package dev.gale.datastream.output;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.runtime.checkpoint.BorderComponent;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/**
 * The last bolt of a topology in a Flink program. It hands its tuples to the {@link OutputQueue}.
 */
@SuppressWarnings("NullAway.Init") // The runtime attaches and prepares it first.
public final class OutputBolt extends BaseRichBolt implements BorderComponent {
  private final List<Export> exports;
  private transient OutputQueue outputQueue;
  private transient OutputCollector collector;
  private transient Map<String, Map<String, RowMaker>> makers;

  public OutputBolt(List<Export> exports) {
    this.exports = exports;
  }

  @Override
  public void attachTo(WorkerHost host) {
    outputQueue = host.border(OutputQueue.class);
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    this.collector = collector;
    makers =
        exports.stream()
            .collect(
                Collectors.groupingBy(
                    Export::component, Collectors.toMap(Export::stream, RowMaker::new)));
  }

  @Override
  public void execute(Tuple tuple) {
    Map<String, RowMaker> byStream = makers.get(tuple.getSourceComponent());
    if (byStream == null) {
      return; // A tick.
    }
    RowMaker maker = Objects.requireNonNull(byStream.get(tuple.getSourceStreamId()));
    outputQueue.add(maker.tag, maker.rowOf(tuple.getValues()));
    collector.ack(tuple);
  }

  @Override
  public void reached(long cut) {
    outputQueue.addCut(cut);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
