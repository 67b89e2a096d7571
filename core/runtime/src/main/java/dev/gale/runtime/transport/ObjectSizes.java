package dev.gale.runtime.transport;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what the tuples of one stream keep in memory, by a short walk through their objects. An
 * object that a much earlier tuple had too, such as a schema, is shared and counts for nothing. Not
 * thread-safe.
 */
final class ObjectSizes {
  private static final int TUPLES_PER_WALK_WHEN_FAST = 256;
  private static final int WALKS_PER_LANDMARK = 1024;
  private static final int MAX_OBJECTS = 256;
  private static final int MAX_ELEMENTS = 64;
  private static final int MAX_DEPTH = 12;
  private static final int OBJECT_BYTES = 24;

  private static final Map<Class<?>, Integer> ELEMENT_BYTES =
      Map.of(
          byte.class,
          1,
          boolean.class,
          1,
          char.class,
          2,
          short.class,
          2,
          int.class,
          4,
          float.class,
          4,
          long.class,
          8,
          double.class,
          8);

  private static final ClassValue<List<Field>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Stream.<Class<?>>iterate(type, ObjectSizes::isReadByFields, Class::getSuperclass)
              .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
              .filter(
                  field ->
                      !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
              .filter(Field::trySetAccessible)
              .toList();
        }
      };

  /** Objects are known by their identity hash, which keeps none of them alive. */
  private Set<Integer> seen = new HashSet<>();

  private Set<Integer> landmark = Set.of();
  private Set<Integer> shared = Set.of();
  private long walks;
  private int untilWalk;
  private long estimate;

  long estimate(List<Object> values, boolean isFast) {
    if (!isFast || --untilWalk < 0) {
      untilWalk = TUPLES_PER_WALK_WHEN_FAST;
      seen = new HashSet<>();
      try {
        estimate = elements(values, values.size(), 0);
      } catch (RuntimeException | ReflectiveOperationException | LinkageError unreadable) {
        // Another thread is changing it, or a field's class is missing. The last estimate stands.
      }
      walks++;
      if (Long.bitCount(walks) == 1 || walks % WALKS_PER_LANDMARK == 0) {
        shared = landmark;
        landmark = seen;
      }
    }
    return estimate;
  }

  private long sizeOf(@Nullable Object value, int depth) throws IllegalAccessException {
    if (value == null || value instanceof Enum) {
      return 0;
    }
    if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      return OBJECT_BYTES + ValueSizes.ofPlain(value);
    }
    Integer identity = System.identityHashCode(value);
    if (depth > MAX_DEPTH
        || seen.size() >= MAX_OBJECTS
        || !seen.add(identity)
        || shared.contains(identity)) {
      return 0;
    }
    return OBJECT_BYTES + contentOf(value, depth + 1);
  }

  /**
   * The JDK's fields may lead to what the whole JVM shares. But its wrappers would take a lock, or
   * call whatever they wrap.
   */
  private static boolean isReadByFields(Class<?> type) {
    return !type.getModule().isNamed() || type.getName().startsWith("java.util.Collections$");
  }

  /** A collection of the user's own making is not asked: it could block, load or never end. */
  private long contentOf(Object value, int depth) throws IllegalAccessException {
    Class<?> type = value.getClass();
    if (value instanceof Object[] array) {
      return elements(Arrays.asList(array), array.length, depth);
    }
    if (type.isArray()) {
      return (long) Array.getLength(value) * ELEMENT_BYTES.getOrDefault(type.componentType(), 1);
    }
    boolean isOfJdk = !isReadByFields(type);
    if (value instanceof Map<?, ?> map && (isOfJdk || map instanceof HashMap)) {
      return elements(map.keySet(), map.size(), depth) + elements(map.values(), map.size(), depth);
    }
    if (value instanceof Collection<?> items && (isOfJdk || items instanceof ArrayList)) {
      return elements(items, items.size(), depth);
    }
    if (value instanceof Buffer buffer) {
      return buffer.capacity();
    }
    if (value instanceof CharSequence text && isOfJdk) {
      return text.length();
    }
    long bytes = 0;
    for (Field field : REFERENCES.get(type)) {
      bytes += sizeOf(field.get(value), depth);
    }
    return bytes;
  }

  /** The first few stand for all. */
  private long elements(Iterable<?> items, int count, int depth) throws IllegalAccessException {
    long bytes = 0;
    int walked = 0;
    for (Iterator<?> next = items.iterator();
        walked < MAX_ELEMENTS && seen.size() < MAX_OBJECTS && next.hasNext();
        walked++) {
      bytes += sizeOf(next.next(), depth);
    }
    return (long) ((double) bytes * count / Math.max(1, walked));
  }
}
