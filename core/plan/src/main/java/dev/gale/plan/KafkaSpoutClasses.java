package dev.gale.plan;

/** The names by which Storm's Kafka spout is known. Its classes are in the topology's own jar. */
public final class KafkaSpoutClasses {
  public static final String SPOUT = "org.apache.storm.kafka.spout.KafkaSpout";

  /** A class that only the Kafka spout of Storm 2 comes with. */
  public static final String SIGN_OF_STORM_2 =
      "org.apache.storm.kafka.spout.subscription.TopicAssigner";

  private KafkaSpoutClasses() {}
}
