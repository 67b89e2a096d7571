package dev.gale.bench.topology;

import dev.gale.bench.probe.ProbeFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;

/**
 * Many quiet topologies on default settings, and the main class that submits them all.
 *
 * @param name what the names of its topologies begin with
 * @param rate tuples a second in each topology
 */
public record Fleet(String name, int size, int rate, Path probeDirectory) {
  /** Each topology's 11 executors, and its spout's latencies. */
  public static final int PROBED_TASKS = 12;

  private static final int BLOCKING_MILLIS = 2;

  /** At their usual pace, the probes of a fleet would be a good part of its wake-ups. */
  private static final int PROBE_POLL_MILLIS = 500;

  /** One topology. If it reads Kafka, its topic has its name. */
  public record Member(String name, boolean readsKafka, ProbeFiles probeFiles) {}

  public static void main(String[] args) throws TException {
    if (args.length != 5) {
      throw new IllegalArgumentException("Expected: NAME SIZE RATE PROBE_DIRECTORY BROKER");
    }
    new Fleet(args[0], Integer.parseInt(args[1]), Integer.parseInt(args[2]), Path.of(args[3]))
        .submit(args[4]);
  }

  /** The main class and the arguments that make it submit this. */
  public List<String> commandLine(String broker) {
    return List.of(
        Fleet.class.getName(),
        name,
        Integer.toString(size),
        Integer.toString(rate),
        probeDirectory.toString(),
        broker);
  }

  /** The second reads Kafka, and every fourth after it. */
  public List<Member> members() {
    return IntStream.rangeClosed(1, size)
        .mapToObj(
            number ->
                new Member(
                    name + "-" + number,
                    number % 4 == 2,
                    new ProbeFiles(probeDirectory.resolve(Integer.toString(number)))))
        .toList();
  }

  private void submit(String broker) throws TException {
    for (Member member : members()) {
      Config config = new Config();
      config.put(ProbeFiles.DIRECTORY_SETTING, member.probeFiles().directory().toString());
      config.put(ProbeFiles.POLL_SETTING, PROBE_POLL_MILLIS);
      StormSubmitter.submitTopology(member.name(), config, topology(member, broker));
    }
  }

  private StormTopology topology(Member member, String broker) {
    TopologyBuilder builder = new TopologyBuilder();
    if (member.readsKafka()) {
      builder.setSpout("source", new FleetSpouts.OnKafka(broker, member.name()), 1);
    } else {
      builder.setSpout("source", new FleetSpouts.Polling(rate), 1);
    }
    builder.setBolt("parse", new RelayBolt(), 2).shuffleGrouping("source");
    builder.setBolt("look-up", new BlockingBolt(BLOCKING_MILLIS), 2).shuffleGrouping("parse");
    builder.setBolt("enrich", new RelayBolt(), 2).shuffleGrouping("look-up");
    builder.setBolt("store", new BlockingBolt(BLOCKING_MILLIS), 2).shuffleGrouping("enrich");
    // Only a polling spout's numbers are times.
    builder
        .setBolt("sink", member.readsKafka() ? NumberSink.counting() : NumberSink.timing(), 2)
        .shuffleGrouping("store");
    return builder.createTopology();
  }
}
