package com.acme;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import backtype.storm.Config;
import backtype.storm.StormSubmitter;
import backtype.storm.spout.SpoutOutputCollector;
import backtype.storm.task.TopologyContext;
import backtype.storm.topology.BasicOutputCollector;
import backtype.storm.topology.OutputFieldsDeclarer;
import backtype.storm.topology.TopologyBuilder;
import backtype.storm.topology.base.BaseBasicBolt;
import backtype.storm.topology.base.BaseRichSpout;
import backtype.storm.tuple.Fields;
import backtype.storm.tuple.Tuple;
import backtype.storm.tuple.Values;
import backtype.storm.utils.Utils;
import com.codahale.metrics.Snapshot;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.bouncycastle.asn1.sec.SECNamedCurves;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Leans on Storm 0.9's defaults, on libraries that it did not have, and on its patience with
 * threads. Writes what it finds into the file that its argument names.
 */
@SuppressWarnings("rawtypes") // Storm 0.9's API is raw.
public final class Heirloom {
  private Heirloom() {}

  public static void main(String[] args) throws Exception {
    noteSurroundings(args[0], "main");
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new Post());
    builder.setBolt("clerk", new Clerk(args[0]), 2).allGrouping("spout");
    Config conf = new Config();
    Map<?, ?> usual = Utils.readStormConfig();
    usual.forEach((key, value) -> conf.put((String) key, value));
    conf.setNumWorkers(2);
    StormSubmitter.submitTopology("heirloom", conf, builder.createTopology());
  }

  @SuppressWarnings("deprecation") // Later releases have dropped getX.
  private static void noteSurroundings(String file, String who) {
    Map conf = Utils.readStormConfig();
    Map defaults = Utils.findAndReadConfigFile("defaults.yaml");
    note(
        file,
        "%s: fall back %s, buffer %s, shop %s, owner %s"
            .formatted(
                who,
                conf.get(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION),
                defaults.get(Config.TOPOLOGY_RECEIVER_BUFFER_SIZE),
                conf.get("shop.name"),
                conf.get("shop.owner")));
    note(
        file,
        "%s: %s, %d bits, PEM parser %b, median %s"
            .formatted(
                who,
                new BouncyCastleProvider().getInfo(),
                SECNamedCurves.getByName("secp256r1").getG().getX().getFieldSize(),
                Heirloom.class.getResource("/org/bouncycastle/openssl/PEMParser.class") != null,
                new Snapshot(new long[] {1, 5, 9}).getMedian())); // Abstract since Metrics 3.1.
  }

  private static void note(String file, String line) {
    try {
      Files.writeString(Path.of(file), line + "\n", CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Not registered with Kryo. */
  private record Parcel(int number) implements Serializable {}

  @SuppressWarnings("NullAway.Init") // Storm calls open first.
  private static final class Post extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private int sent;

    @Override
    public void open(Map conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
    }

    @Override
    public void nextTuple() {
      if (sent < 2) {
        out.emit(new Values(new Parcel(++sent)));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("parcel"));
    }
  }

  @SuppressWarnings("NullAway.Init") // Storm calls prepare first.
  private static final class Clerk extends BaseBasicBolt {
    private final String file;
    private String name = "";
    private transient Executor sharedPool;
    private int count;

    Clerk(String file) {
      this.file = file;
    }

    @Override
    public void prepare(Map conf, TopologyContext context) {
      name = "clerk " + context.getThisTaskIndex();
      sharedPool = context.getSharedExecutor();
      noteSurroundings(file, name);
      note(file, name + ": interval " + conf.get("topology.state.checkpoint.interval.ms"));
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      failIn(task -> new Thread(task).start());
      failIn(sharedPool);
      count++;
      note(file, name + ": " + input.getValue(0) + " makes " + count);
    }

    /** Returns once the thread has died. */
    private static void failIn(Executor threads) {
      CompletableFuture<Thread> helper = new CompletableFuture<>();
      threads.execute(
          () -> {
            helper.complete(Thread.currentThread());
            throw new IllegalStateException("one look-up failed");
          });
      while (helper.join().isAlive()) {
        Utils.sleep(1);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
