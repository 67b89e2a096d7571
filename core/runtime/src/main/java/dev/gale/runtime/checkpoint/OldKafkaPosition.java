package dev.gale.runtime.checkpoint;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.storm.shade.org.apache.commons.lang.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the positions of the Kafka spouts before Storm 2 share. Their consumers are classes that no
 * proxy can stand in for, so each kind listens at some other part of its spout. Those releases will
 * not change any more, and their fields are reached by name.
 */
abstract class OldKafkaPosition implements SourcePosition {
  private final Consumer<Runnable> locked;

  /** By the partition's name. Changed on the spout's thread, under the lock. */
  private final Map<String, PartitionPosition> partitions = new HashMap<>();

  private final Set<String> newerThanRestored = new HashSet<>();
  private Map<String, String> restored;

  /** Null until the spout has first looked for its partitions. */
  private volatile @Nullable Subscription subscription;

  private volatile boolean areCommitsStale;

  OldKafkaPosition(Map<String, String> restored, Consumer<Runnable> locked) {
    this.restored = restored;
    this.locked = locked;
  }

  /** Null for a subclass's own ids. */
  abstract @Nullable String partitionNameOf(Object messageId) throws ReflectiveOperationException;

  abstract long offsetOf(Object messageId) throws ReflectiveOperationException;

  /** What the spout has last committed, by partition. For its thread. */
  abstract Map<String, Long> commits() throws ReflectiveOperationException;

  final boolean hasSubscribed() {
    return subscription != null;
  }

  /**
   * {@code topics} is a regular expression, and {@code all} has the other tasks' partitions too.
   */
  final void subscribed(String topics, Collection<String> all) {
    Subscription before = Subscription.in(restored);
    Set<String> unstarted = new HashSet<>();
    for (String name : all) {
      if (!restored.containsKey(name)) {
        (before.isOlderThan(name, topics) ? newerThanRestored : unstarted).add(name);
      }
    }
    subscription = new Subscription(topics, unstarted);
  }

  /** Asks the broker for a partition's first offset. */
  interface FirstOffset {
    long get() throws ReflectiveOperationException;
  }

  /** Where the checkpoint has the spout resume. Empty if that is for the spout to decide. */
  final OptionalLong resume(String name, FirstOffset first) throws ReflectiveOperationException {
    String note = restored.get(name);
    if (note == null && !newerThanRestored.contains(name)) {
      return OptionalLong.empty();
    }
    PartitionPosition position =
        note == null ? PartitionPosition.startingAt(first.get()) : PartitionPosition.fromNote(note);
    locked.accept(() -> partitions.put(name, position));
    return OptionalLong.of(position.resumeAt());
  }

  /** A partition that comes after the first assignment has been read by another task since. */
  final void forgetRestored() {
    restored = Map.of();
    newerThanRestored.clear();
  }

  final boolean follows(String name) {
    return partitions.containsKey(name);
  }

  final void follow(String name, long offset) {
    locked.accept(() -> partitions.put(name, PartitionPosition.startingAt(offset)));
  }

  final void followOnly(Collection<String> names) {
    locked.accept(() -> partitions.keySet().retainAll(names));
  }

  /** Once for each cut. For the spout's thread, as its commits are not safe to read on another. */
  final void catchUpWithCommits() throws ReflectiveOperationException {
    if (areCommitsStale) {
      areCommitsStale = false;
      Map<String, Long> commits = commits();
      locked.accept(
          () ->
              partitions.forEach(
                  (name, position) -> position.committed(commits.getOrDefault(name, 0L))));
    }
  }

  @Override
  public boolean isRestored(Object messageId) {
    Place place = placeOf(messageId);
    return place != null && place.partition().isRestored(place.offset());
  }

  @Override
  public void emitted(Object messageId) {
    Place place = placeOf(messageId);
    if (place != null) {
      place.partition().emitted(place.offset());
    }
  }

  @Override
  public void failed(Object messageId) {
    Place place = placeOf(messageId);
    if (place != null) {
      place.partition().failed(place.offset());
    }
  }

  @Override
  public void marked() {
    partitions.values().forEach(PartitionPosition::marked);
    areCommitsStale = true;
  }

  @Override
  public Map<String, String> notes(List<Object> open) {
    Map<PartitionPosition, List<Long>> pending = new HashMap<>();
    for (Object messageId : open) {
      Place place = placeOf(messageId);
      if (place != null) {
        pending.computeIfAbsent(place.partition(), unused -> new ArrayList<>()).add(place.offset());
      }
    }
    Subscription known = subscription;
    Map<String, String> notes = new HashMap<>(known == null ? Map.of() : known.toNotes());
    partitions.forEach(
        (name, position) ->
            notes.put(name, position.toNote(pending.getOrDefault(position, List.of()))));
    return notes;
  }

  /** Where a message is. */
  record Place(PartitionPosition partition, long offset) {}

  /** Null for a subclass's own ids, and for a partition that has moved on. */
  final @Nullable Place placeOf(Object messageId) {
    try {
      PartitionPosition partition = partitions.get(partitionNameOf(messageId));
      return partition == null ? null : new Place(partition, offsetOf(messageId));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Hears of a call to a part of the spout, once that has returned. */
  interface Listener {
    void called(String method, Object[] args, Object result) throws ReflectiveOperationException;
  }

  /** Puts a proxy in the place of the spout's part, whose field has an interface as its type. */
  static void listenAt(Field field, Object spout, Listener listener) throws IllegalAccessException {
    Object part = field.get(spout);
    Class<?> type = field.getType();
    InvocationHandler handler =
        (proxy, method, args) -> {
          try {
            Object result = method.invoke(part, args);
            listener.called(method.getName(), args, result);
            return result;
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    field.set(spout, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static Field field(Class<?> declarer, String name) throws NoSuchFieldException {
    Field field = declarer.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  static Object call(Object target, String method, Object... args)
      throws ReflectiveOperationException {
    return MethodUtils.invokeMethod(target, method, args);
  }
}
