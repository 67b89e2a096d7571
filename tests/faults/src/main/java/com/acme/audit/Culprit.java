package com.acme.audit;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * A topology of one worker, whose bolt commits a {@link Misdeed} when it is told to.
 *
 * @param folder for its journal and its orders
 */
public record Culprit(String folder) implements Serializable {
  public static final String NAME = "culprit";

  public static void main(String[] args) throws TException {
    Culprit culprit = new Culprit(args[0]);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("orders", new Orders(culprit));
    builder.setBolt("offender", new Offender(culprit)).shuffleGrouping("orders");
    Config conf = new Config();
    conf.put(Config.TOPOLOGY_WORKER_CHILDOPTS, "-Xmx128m -XX:-CreateCoredumpOnCrash");
    conf.put(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, 10);
    conf.put("gale.worker.max.open.files", Misdeed.DESCRIPTORS / 2);
    conf.put("gale.worker.max.threads", Misdeed.THREADS / 2);
    StormSubmitter.submitTopology(NAME, conf, builder.createTopology());
  }

  public List<String> commandLine() {
    return List.of(Culprit.class.getName(), folder);
  }

  /**
   * Has "prepare CHILD JVM_START_MILLIS LOG_NAME" for each bolt, and "begin" and "end" around each
   * misdeed.
   */
  public File journal() {
    return new File(folder, NAME + ".journal");
  }

  /** The spout that finds this file deletes it, and has the bolt do that. */
  public File order(Misdeed misdeed) {
    return new File(folder, NAME + "." + misdeed);
  }

  private static final class Orders extends BaseRichSpout {
    private final Culprit culprit;
    private transient SpoutOutputCollector out;

    Orders(Culprit culprit) {
      this.culprit = culprit;
    }

    @Override
    public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
      this.out = out;
    }

    @Override
    public void nextTuple() {
      for (Misdeed misdeed : Misdeed.values()) {
        if (culprit.order(misdeed).delete()) {
          out.emit(new Values(misdeed.name()));
        }
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("misdeed"));
    }
  }

  private static final class Offender extends BaseBasicBolt {
    private final Culprit culprit;
    private transient Journal journal;

    Offender(Culprit culprit) {
      this.culprit = culprit;
    }

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      journal = new Journal(culprit.journal());
      journal.write(
          "prepare",
          startOrphan(),
          ManagementFactory.getRuntimeMXBean().getStartTime(),
          context.getStormId() + "-worker-" + System.getProperty("worker.port"));
    }

    /** A process that ignores SIGTERM and whose parent is gone. Returns its id. */
    private static String startOrphan() {
      try {
        Process parent =
            new ProcessBuilder("sh", "-c", "trap '' TERM; sleep 3600 >/dev/null 2>&1 & echo $!")
                .start();
        return parent.inputReader().readLine();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      journal.write("begin");
      try {
        Misdeed.valueOf(input.getString(0)).commit();
      } catch (IOException | ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
      journal.write("end");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
