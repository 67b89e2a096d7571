package dev.gale.runtime.checkpoint;

import dev.gale.plan.KafkaSpoutClasses;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells Storm's Kafka spouts apart. */
public final class KafkaPositions {
  private KafkaPositions() {}

  /**
   * For a spout that has opened and is not active yet. Null if its position cannot be kept.
   *
   * @param locked runs an action under the executor's lock
   */
  public static @Nullable SourcePosition of(
      Object spout, Map<String, String> restored, Consumer<Runnable> locked) {
    for (Class<?> type = spout.getClass(); type != null; type = type.getSuperclass()) {
      if (KafkaSpoutClasses.ZOOKEEPER_SPOUTS.contains(type.getName())) {
        return ZooKeeperSpoutPosition.of(spout, type, restored, locked);
      }
      if (type.getName().equals(KafkaSpoutClasses.SPOUT)) {
        SourcePosition ofStorm2 = KafkaPosition.of(spout, restored, locked);
        return ofStorm2 != null ? ofStorm2 : OldClientPosition.of(spout, type, restored, locked);
      }
    }
    return null;
  }

  static IllegalStateException unknown(Class<?> type, ReflectiveOperationException cause) {
    return new IllegalStateException(
        "This %s is not that of a release of Storm, so Gale cannot keep its position: %s"
            .formatted(type.getName(), cause),
        cause);
  }
}
