package dev.gale.compare.replay;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.commons.lang.reflect.FieldUtils;

/**
 * Keeps Storm's Kafka spouts from the offsets of the topology in production. Some commit although
 * nothing is acked. It runs on Gale only.
 */
final class KafkaReaders {
  private static final Pattern CONFIG =
      Pattern.compile("org\\.apache\\.storm\\.kafka\\.spout\\..*SpoutConfig");
  private static final Pattern OLD_CONFIG =
      Pattern.compile("(org\\.apache\\.)?storm\\.kafka\\.SpoutConfig");
  private static final String GROUP = "group.id";
  private static final String SUFFIX = "-gale-compare-" + UUID.randomUUID();

  private KafkaReaders() {}

  /** Changes it if it is the config of such a spout. */
  static void makeHarmless(Object part) {
    try {
      if (isA(CONFIG, part) && FieldUtils.getField(part.getClass(), "kafkaProps", true) != null) {
        Map<Object, Object> properties =
            new HashMap<>((Map<?, ?>) FieldUtils.readField(part, "kafkaProps", true));
        // The old name stays in front, for access rules that go by prefix.
        properties.put(GROUP, properties.getOrDefault(GROUP, "") + SUFFIX);
        FieldUtils.writeField(part, "kafkaProps", properties, true);
        Field strategy = FieldUtils.getField(part.getClass(), "firstPollOffsetStrategy", true);
        strategy.set(part, strategy.getType().getField("EARLIEST").get(null));
      } else if (isA(OLD_CONFIG, part)) {
        // It then commits to the topology's ZooKeeper, which is the recording's own.
        FieldUtils.writeField(part, "zkServers", null);
        FieldUtils.writeField(part, "zkPort", null);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot keep " + part.getClass() + " from committing", e);
    }
  }

  private static boolean isA(Pattern name, Object part) {
    return Stream.<Class<?>>iterate(part.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> name.matcher(type.getName()).matches());
  }
}
