package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation.Jvm;
import dev.gale.profile.Finding.Kind;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** A busy spout or bolt that spends much of its time turning tuples into bytes or back. */
final class Serialization {
  private static final double LEAST_PART = 0.4;

  /** Tuples of plain values take well under this, and no setting makes them quicker. */
  private static final double LEAST_SECONDS_A_TUPLE = 1e-6;

  private Serialization() {}

  static Optional<Finding> of(Component component, ObservedTopology topology, Advice advice) {
    double part = component.partOfWork(Activity.SERIALIZING);
    double tuples = component.sum(e -> e.perSecond().emitted() + e.perSecond().executed());
    if (!component.isSaturated()
        || part < LEAST_PART
        || part * component.sum(Component::load) < tuples * LEAST_SECONDS_A_TUPLE) {
      return Optional.empty();
    }
    String frames = component.hottestFrames(Activity.SERIALIZING);
    double room =
        topology.headroom(component, c -> c.partOfWork(Activity.SERIALIZING) >= LEAST_PART);
    return Optional.of(
        Finding.withSpeedup(
            Kind.SERIALIZATION,
            component,
            "It is busy %s of the time, and serializes or deserializes tuples for %s of that.%s"
                .formatted(
                    Formats.percent(component.max(Component::busy)), Formats.percent(part), frames),
            change(frames.contains("SerializableSerializer"), topology, advice),
            Math.min(1 / (1 - Math.min(1, part)), room)));
  }

  private static String change(boolean isJavas, ObservedTopology topology, Advice advice) {
    String onTrial = Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE;
    if (ObjectReader.getBoolean(topology.plan().submission().conf().get(onTrial), false)) {
      advice.set(onTrial, false);
      return "Set " + onTrial + " to false.";
    }
    String inCode =
        isJavas
            ? "register the values' classes in %s, as they now fall back on Java serialization."
                .formatted(Config.TOPOLOGY_KRYO_REGISTER)
            : "send smaller values, give them a quicker serializer, or use localOrShuffleGrouping.";
    // Task ids are set aside for an acker in each worker, so fewer workers would shift the rest.
    if (ObservedTopology.filesStateByTask(topology.plan())
        || topology.jvms().stream().map(Jvm::host).distinct().count() > 1) {
      return "Between workers, " + inCode;
    }
    advice.set(Config.TOPOLOGY_WORKERS, 1);
    return "Use one worker, within which nothing is serialized: all %s are on one machine. Or %s"
        .formatted(topology.plan().workers(), inCode);
  }
}
