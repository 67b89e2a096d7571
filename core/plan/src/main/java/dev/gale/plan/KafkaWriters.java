package dev.gale.plan;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;

/** Finds the KafkaBolts that are to write exactly once, and refuses those that could not. */
public final class KafkaWriters {
  public static final String BOLT = "org.apache.storm.kafka.bolt.KafkaBolt";

  private KafkaWriters() {}

  static Set<String> in(Submission submission, boolean hasManagedState) {
    if (!Boolean.TRUE.equals(submission.conf().get(GaleKeys.KAFKA_EXACTLY_ONCE))) {
      return Set.of();
    }
    StormTopology topology = submission.topology();
    Set<String> writers = new TreeSet<>();
    for (Map.Entry<String, Bolt> bolt : topology.get_bolts().entrySet()) {
      byte[] serialized = StatePlan.serializedFormOf(bolt.getValue());
      if (SerializedClasses.stormBaseIn(serialized).equals(BOLT)) {
        writers.add(bolt.getKey());
      } else if (SerializedClasses.holds(serialized, BOLT)) {
        throw mereHolder(bolt.getKey());
      }
    }
    if (writers.isEmpty()) {
      throw refusal("no bolt is or extends " + BOLT);
    }
    if (!StormCommon.hasAckers(submission.conf())) {
      throw refusal(
          Config.TOPOLOGY_ACKER_EXECUTORS
              + " is 0, so spouts are acked before anything is written");
    }
    if (submission.hasSeparateWorkers()) {
      throw refusal("a bolt in a Flink operator holds back no ack. Flink's KafkaSink can do this");
    }
    if (!hasManagedState
        && topology.get_spouts().containsKey(CheckpointSpout.CHECKPOINT_COMPONENT_ID)) {
      throw refusal("the topology names a state provider, which commits on its own schedule");
    }
    return Collections.unmodifiableSet(writers);
  }

  static void requireNoRepeats(Plan plan) {
    for (String writer : plan.state().kafkaWriters()) {
      List<String> causes = Repeats.causesAt(writer, plan);
      if (!causes.isEmpty()) {
        throw refusal(
            "'%s' could write a record twice: %s".formatted(writer, String.join("; ", causes)));
      }
    }
  }

  public static RefusedException mereHolder(String bolt) {
    return refusal("'%s' holds a KafkaBolt and does not extend it".formatted(bolt));
  }

  /** {@code obstacle} ends a sentence. */
  public static RefusedException refusal(String obstacle) {
    return new RefusedException(
        "%s is set, but %s. Without that setting, Kafka is written at least once, as on Storm."
            .formatted(GaleKeys.KAFKA_EXACTLY_ONCE, obstacle));
  }
}
