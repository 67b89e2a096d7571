package dev.gale.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.utils.Utils;

/** Tells why a bolt might get a tuple again after a restore whose checkpoint holds its effect. */
public final class Repeats {
  private Repeats() {}

  /** Each names a component. Empty if the plan gives no cause. */
  public static List<String> causesAt(String bolt, Plan plan) {
    Set<String> upstream = upstreamOf(bolt, plan);
    return plan.flowOrder().stream()
        .filter(component -> upstream.contains(component) && !Utils.isSystemId(component))
        .flatMap(
            component -> causeIn(component, plan).map(why -> "'" + component + "' " + why).stream())
        .toList();
  }

  /** Whether a bolt that is to write exactly once gets tuples of that component. */
  public static boolean feedsKafkaWriter(String component, Plan plan) {
    return plan.state().kafkaWriters().stream()
        .anyMatch(writer -> upstreamOf(writer, plan).contains(component));
  }

  /** With the bolt itself. */
  private static Set<String> upstreamOf(String bolt, Plan plan) {
    Set<String> found = new HashSet<>(Set.of(bolt));
    for (int before = 0; before < found.size(); ) {
      before = found.size();
      plan.edges().stream()
          .filter(edge -> found.contains(edge.to()))
          .map(Edge::from)
          .toList()
          .forEach(found::add);
    }
    return found;
  }

  private static Optional<String> causeIn(String component, Plan plan) {
    StormTopology topology = plan.submission().topology();
    SpoutSpec spout = topology.get_spouts().get(component);
    if (spout != null) {
      ComponentObject object = spout.get_spout_object();
      return object.is_set_serialized_java() && keepsPosition(object.get_serialized_java())
          ? Optional.empty()
          : Optional.of(
              "is not an at-least-once KafkaSpout whose position checkpoints hold, so what it replays may count twice");
    }
    if (plan.edges().stream()
        .anyMatch(edge -> edge.kind() == Edge.Kind.FEEDBACK && edge.to().equals(component))) {
      return Optional.of("is in a loop");
    }
    byte[] bolt = StatePlan.serializedFormOf(requireNonNull(topology.get_bolts().get(component)));
    return SerializedClasses.holds(bolt, WindowedBoltExecutor.class.getName())
        ? Optional.of("has windows, which fire and ack on their own schedule")
        : Optional.empty();
  }

  private static boolean keepsPosition(byte[] spout) {
    String base = SerializedClasses.stormBaseIn(spout);
    if (!base.equals(KafkaSpoutClasses.SPOUT)) {
      return KafkaSpoutClasses.ZOOKEEPER_SPOUTS.contains(base);
    }
    String text = new String(spout, ISO_8859_1);
    return (SerializedClasses.holds(spout, KafkaSpoutClasses.SIGN_OF_STORM_2)
            || SerializedClasses.holds(spout, KafkaSpoutClasses.MANUAL_SUBSCRIPTION_OF_STORM_1))
        && text.contains("AT_LEAST_ONCE");
  }
}
