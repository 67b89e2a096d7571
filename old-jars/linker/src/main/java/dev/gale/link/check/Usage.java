package dev.gale.link.check;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names the parts of Storm that some code uses, from the classes and texts that it mentions. */
record Usage(Set<String> classes, Set<String> texts, boolean needsPython2) {
  static final String PYTHON_2 = "python (2.x)";
  static final String STATE_IN_STORE = "state provider";
  private static final String MULTILANG = "multilang";

  /** Each pattern matches the start of a name below org/apache/storm. */
  private static final Map<String, String> FEATURES =
      Map.ofEntries(
          Map.entry("Trident", "trident/TridentTopology"),
          Map.entry("transactional topologies", "transactional/TransactionalTopologyBuilder"),
          Map.entry("windows", "topology/IWindowedBolt|streams/windowing/"),
          Map.entry("stateful bolts", "topology/IStatefulComponent"),
          Map.entry("Streams API", "streams/StreamBuilder"),
          Map.entry("DRPC", "drpc/|I?LocalDRPC|utils/DRPCClient"),
          Map.entry(MULTILANG, "task/ShellBolt|spout/ShellSpout"),
          Map.entry("Flux", "flux/Flux"),
          Map.entry("LocalCluster", "I?LocalCluster"),
          Map.entry("metrics", "metric/|metrics2/"),
          Map.entry("hooks", "hooks/I"),
          Map.entry("custom groupings", "grouping/CustomStreamGrouping"),
          Map.entry("Nimbus client", "utils/NimbusClient"),
          Map.entry("blobs", "blobstore/"),
          Map.entry(STATE_IN_STORE, "(redis|hbase)/state/\\w+Provider"));

  private static final Map<String, String> CONNECTORS =
      Map.of(
          "storm-kafka-client", "org/apache/storm/kafka/spout/",
          "storm-kafka (offsets in ZooKeeper)",
              "(org/apache/)?storm/kafka/(KafkaSpout|trident/\\w+Spout)",
          "KafkaBolt", "(org/apache/)?storm/kafka/bolt/");

  static final String STORES =
      "redis|jdbc|hdfs|hbase|hive|cassandra|elasticsearch|mongodb|solr|jms|mqtt"
          + "|kinesis|eventhubs|druid|opentsdb|rocketmq";
  private static final Pattern OTHER_CONNECTOR =
      Pattern.compile("org/apache/storm/(" + STORES + ")/.*");
  private static final Pattern INTERPRETER =
      Pattern.compile(
          "(/[\\w/.-]+/)?(python[\\d.]*|pypy\\d?|node(js)?|ruby|perl|php|Rscript|(ba)?sh)");

  List<String> features() {
    Stream<String> ticks =
        texts.contains("topology.tick.tuple.freq.secs") ? Stream.of("ticks") : Stream.empty();
    return Stream.concat(matching(FEATURES, "org/apache/storm/"), ticks)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .toList();
  }

  List<String> connectors() {
    Stream<String> others =
        classes.stream()
            .map(OTHER_CONNECTOR::matcher)
            .filter(name -> name.matches())
            .map(name -> "storm-" + name.group(1));
    return Stream.concat(matching(CONNECTORS, ""), others).distinct().sorted().toList();
  }

  List<String> interpreters() {
    return features().contains(MULTILANG)
        ? texts.stream()
            .filter(INTERPRETER.asMatchPredicate())
            .map(name -> name.equals("python") && needsPython2 ? PYTHON_2 : name)
            .sorted()
            .toList()
        : List.of();
  }

  private Stream<String> matching(Map<String, String> patterns, String prefix) {
    return patterns.entrySet().stream()
        .filter(
            entry -> {
              Pattern start = Pattern.compile(prefix + "(" + entry.getValue() + ")");
              return classes.stream().anyMatch(name -> start.matcher(name).lookingAt());
            })
        .map(Map.Entry::getKey);
  }
}
