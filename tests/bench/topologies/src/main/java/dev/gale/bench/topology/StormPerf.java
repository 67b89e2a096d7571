package dev.gale.bench.topology;

import dev.gale.bench.probe.Probe;
import dev.gale.bench.probe.SourceAccount;
import dev.gale.bench.probe.TaskReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.utils.Utils;

/** The prebuilt topologies of storm-perf. Their mains never return, so only those are left out. */
final class StormPerf {
  /** The spout reports as itself and as the sink, since storm-perf counts acks. */
  static final int PROBED_TASKS = 2;

  private StormPerf() {}

  static StormTopology topology(String name, Map<String, Object> settings) {
    try {
      Method build =
          Class.forName("org.apache.storm.perf." + name)
              .getDeclaredMethod("getTopology", Map.class);
      build.setAccessible(true);
      StormTopology topology = (StormTopology) build.invoke(null, settings);
      for (SpoutSpec spout : topology.get_spouts().values()) {
        var own =
            Utils.javaDeserialize(spout.get_spout_object().get_serialized_java(), IRichSpout.class);
        spout.set_spout_object(
            ComponentObject.serialized_java(Utils.javaSerialize(new Watched(own))));
      }
      return topology;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("storm-perf has no " + name, e);
    }
  }

  static StormTopology wordCount(Path scratch) {
    Path text = scratch.resolve("sentences.txt");
    try {
      Files.write(text, LongStream.range(0, 10_000).mapToObj(Sentences::at).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return topology("FileReadWordCountTopo", Map.of("input.file", text.toString()));
  }

  private static final class Watched extends BaseRichSpout {
    private final IRichSpout spout;
    private transient SourceAccount account;

    Watched(IRichSpout spout) {
      this.spout = spout;
    }

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      account = new SourceAccount(conf, context.getThisTaskId());
      Probe.attach(
          conf, "acks", () -> new TaskReport.Numbers(account.acked.total(), new Histogram(1)));
      spout.open(
          conf,
          context,
          WatchingCollector.around(
              collector, id -> account.emitted.add(((Number) id).longValue())));
    }

    @Override
    public void nextTuple() {
      if (account.mayEmit()) {
        spout.nextTuple();
      }
    }

    @Override
    public void ack(Object id) {
      account.acked.add(((Number) id).longValue());
      spout.ack(id);
    }

    @Override
    public void fail(Object id) {
      account.failed.add(((Number) id).longValue());
      spout.fail(id);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      spout.declareOutputFields(declarer);
    }
  }
}
