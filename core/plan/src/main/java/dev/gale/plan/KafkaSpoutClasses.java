package dev.gale.plan;

import java.util.Set;

/** The names by which Storm's Kafka spout is known. Its classes are in the topology's own jar. */
public final class KafkaSpoutClasses {
  public static final String SPOUT = "org.apache.storm.kafka.spout.KafkaSpout";

  /** A class that only the Kafka spout of Storm 2 comes with. */
  public static final String SIGN_OF_STORM_2 =
      "org.apache.storm.kafka.spout.subscription.TopicAssigner";

  /** What the spout of Storm 1.0.6, 1.1.2 and later has unless its consumer group assigns. */
  public static final String MANUAL_SUBSCRIPTION_OF_STORM_1 =
      "org.apache.storm.kafka.spout.ManualPartitionSubscription";

  /** The spout of storm-kafka, which keeps its offsets in ZooKeeper: in Storm 1, and before. */
  public static final Set<String> ZOOKEEPER_SPOUTS =
      Set.of("org.apache.storm.kafka.KafkaSpout", "storm.kafka.KafkaSpout");

  private KafkaSpoutClasses() {}
}
