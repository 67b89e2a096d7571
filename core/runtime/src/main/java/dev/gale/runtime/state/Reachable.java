package dev.gale.runtime.state;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a bolt can reach by fields, by its thread's thread-locals, and by the static
 * fields of its jars. A weak reference could not tell this: it misses a part of a value, and it
 * loses the last changes of a value that the bolt lets go of. The search runs none of the user's
 * code. Not thread-safe.
 */
final class Reachable {
  /** What is in more values than this is a constant, which must not keep them all on the heap. */
  private static final int MAX_SHARERS = 64;

  /** The search takes some 30 bytes for each. */
  private static final long MAX_OBJECTS = Runtime.getRuntime().maxMemory() / 512;

  /** These lead to the cache itself, to a window's tuples, or to all that the JVM has. */
  private static final List<String> NOT_ENTERED =
      List.of(
          "dev.gale.runtime.",
          "dev.gale.process.",
          "dev.gale.flink.",
          "org.apache.flink.",
          "org.apache.storm.windowing.",
          "org.apache.logging.",
          "org.slf4j.",
          "java.lang.Class",
          "java.lang.Module",
          "java.lang.ThreadGroup",
          "java.lang.ref.");

  private static final ClassValue<List<Field>> REFERENCES =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          List<Field> fields = new ArrayList<>();
          for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            if (isEntered(owner)) {
              fieldsOf(owner).filter(Reachable::isFollowed).forEach(fields::add);
            }
          }
          return fields;
        }
      };

  /** With the number of values that each has been found in. */
  private final IdentityHashMap<Object, Integer> found = new IdentityHashMap<>();

  private final Deque<Object> nearestFirst = new ArrayDeque<>();
  private final long maxObjects;
  private long steps;
  private boolean isComplete = Map.class.getModule().isOpen("java.util", getClass().getModule());

  /** The tasks of a worker search at the same cut, so each has a limit of its own. */
  Reachable(long maxObjects, Object... roots) {
    this.maxObjects = Math.min(MAX_OBJECTS, maxObjects);
    searchFrom(Stream.of(roots));
  }

  /**
   * Goes on from the static fields of every class in the jars of the objects that it has found, as
   * the bolt needs no reference to get at those.
   */
  Reachable andStaticFields() {
    Set<Class<?>> met = new HashSet<>();
    found.keySet().forEach(object -> met.add(object.getClass()));
    met.removeIf(type -> !isEntered(type));
    searchFrom(StaticFields.valuesInJarsOf(met));
    return this;
  }

  private void searchFrom(Stream<?> roots) {
    roots.forEach(this::add);
    while (!nearestFirst.isEmpty()) {
      enter(nearestFirst.remove());
    }
  }

  static Set<Object> from(Object root) {
    return new Reachable(MAX_OBJECTS, root).found.keySet();
  }

  static boolean isEntered(Class<?> type) {
    return NOT_ENTERED.stream().noneMatch(type.getName()::startsWith);
  }

  static Stream<Field> fieldsOf(Class<?> type) {
    try {
      return Stream.of(type.getDeclaredFields());
    } catch (LinkageError aFieldsClassIsMissing) {
      return Stream.empty();
    }
  }

  private static boolean isFollowed(Field field) {
    Class<?> owner = field.getDeclaringClass();
    boolean isOfJdk = owner.getModule().isNamed();
    return !field.getType().isPrimitive()
        && !(isOfJdk && Modifier.isStatic(field.getModifiers()))
        && (owner != Thread.class || field.getName().endsWith("hreadLocals"))
        && field.trySetAccessible();
  }

  private void enter(Object object) {
    if (object instanceof Object[] elements) {
      for (Object element : elements) {
        add(element);
      }
      return;
    }
    if (object instanceof Reference<?> reference && object.getClass().getModule().isNamed()) {
      add(reference.get());
    }
    for (Field field : REFERENCES.get(object.getClass())) {
      try {
        add(field.get(object));
      } catch (IllegalAccessException | LinkageError unreadable) {
        isComplete = false;
      }
    }
  }

  private void add(@Nullable Object object) {
    steps++;
    // An enum may be a singleton with fields of its own.
    if (object == null || (Immutables.include(object) && !(object instanceof Enum))) {
      return;
    }
    if (found.size() >= maxObjects) {
      isComplete = false;
    } else if (found.putIfAbsent(object, 0) == null) {
      nearestFirst.add(object);
    }
  }

  /** Whether the bolt could change a value through this part of it. Ask once for each value. */
  boolean claims(Object part) {
    Integer sharers = found.get(part);
    if (sharers == null || sharers == MAX_SHARERS || Immutables.include(part)) {
      return false;
    }
    found.put(part, sharers + 1);
    return true;
  }

  boolean isComplete() {
    return isComplete;
  }

  /** How many references the search has followed. */
  long steps() {
    return steps;
  }
}
