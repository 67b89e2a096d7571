package dev.gale.compare.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * A value as text that is the same for equal values in any process: sets and maps are sorted, and
 * objects show their fields. Numbers show their type, as a bolt's cast would tell 1 from 1L.
 */
final class ValueText {
  private static final int MAX_CHARACTERS = 1000;
  private static final Pattern OF_STORM =
      Pattern.compile("org\\.apache\\.storm\\.|backtype\\.storm\\.|storm\\.trident\\.");

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());

  private ValueText() {}

  static String of(@Nullable Object value) {
    String text;
    try {
      text = new ValueText().describe(value);
    } catch (RuntimeException e) {
      return "(unreadable, perhaps as another thread was changing it)";
    }
    return text.length() <= MAX_CHARACTERS
        ? text
        : text.substring(0, MAX_CHARACTERS) + "...#" + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
  }

  private String describe(@Nullable Object value) {
    if (value == null || value instanceof Integer || value instanceof Boolean) {
      return String.valueOf(value);
    }
    if (value instanceof String text) {
      return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
    if (value instanceof Long) {
      return value + "L";
    }
    if (!enclosing.add(value)) {
      return "(itself)";
    }
    String text = describeObject(value);
    enclosing.remove(value);
    return text;
  }

  private String describeObject(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return "ByteBuffer(" + describe(bytes) + ")";
    } else if (type.isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> describe(Array.get(value, i)))
          .collect(joining(", ", "[", "]"));
    } else if (value instanceof Set<?> items) {
      return items.stream().map(this::describe).sorted().collect(joining(", ", "{", "}"));
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(this::describe).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> entries) {
      return entries.entrySet().stream()
          .map(entry -> describe(entry.getKey()) + ": " + describe(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Tuple tuple) {
      return describe(tuple.getValues());
    } else if (value instanceof TransactionAttempt batch) {
      return "batch " + batch.getTransactionId();
    }
    // The fields of the JDK's classes are closed, and those of Storm's differ between versions.
    boolean showsText = type.getModule().isNamed() || value instanceof Enum || isStorms(type);
    return type.getSimpleName() + "(" + (showsText ? value : fieldsOf(value)) + ")";
  }

  private static boolean isStorms(Class<?> type) {
    return OF_STORM.matcher(type.getName()).lookingAt()
        && Stream.of(type.getDeclaredMethods()).anyMatch(it -> it.getName().equals("toString"));
  }

  private String fieldsOf(Object value) {
    return Stream.<Class<?>>iterate(
            value.getClass(), type -> !type.getModule().isNamed(), Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
        .filter(field -> !field.isSynthetic())
        .map(field -> field.getName() + "=" + describe(read(field, value)))
        .sorted()
        .collect(joining(", "));
  }

  private static Object read(Field field, Object owner) {
    try {
      field.setAccessible(true);
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field + " cannot be read", e);
    }
  }
}
