package dev.gale.runtime.checkpoint;

import dev.gale.bridge.PrivateField;
import dev.gale.plan.KafkaSpoutClasses;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.commons.lang.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * The position of an at-least-once KafkaSpout of Storm 2. The spout starts from Kafka's commit, so
 * this stands between it and its consumer, and commits the restored position when the spout is
 * given its partitions. One that is newer than the checkpoint goes back to its start, whatever has
 * been committed since. Kafka's classes are the topology's own, and are reached by reflection.
 */
public final class KafkaPosition implements SourcePosition {
  private static final Set<String> LISTINGS = Set.of("partitionsFor", "listTopics");

  private final Consumer<Runnable> locked;
  private final Object consumer;
  private final Class<?> consumerType;
  private final TopicListings listings;
  private final Object topicFilter;
  private final Class<?> idType;
  private final MethodHandle partitionOf;
  private final MethodHandle offsetOf;
  private final Method commitSync;
  private final Constructor<?> newCommit;
  private final String commitMetadata;
  private final Map<Object, PartitionPosition> partitions = new HashMap<>();
  private final Set<Object> newerThanRestored = new HashSet<>();
  private Map<String, String> restored;

  /** Null until the spout has first looked for its partitions. */
  private volatile @Nullable Subscription subscription;

  private KafkaPosition(
      Object spout,
      Class<?> spoutType,
      Object config,
      Map<String, String> restored,
      Consumer<Runnable> locked)
      throws ReflectiveOperationException {
    this.restored = restored;
    this.locked = locked;
    ClassLoader loader = spoutType.getClassLoader();
    idType = loader.loadClass(KafkaSpoutClasses.SPOUT + "MessageId");
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    partitionOf =
        lookup
            .unreflect(idType.getMethod("getTopicPartition"))
            .asType(MethodType.methodType(Object.class, Object.class));
    offsetOf =
        lookup
            .unreflect(idType.getMethod("offset"))
            .asType(MethodType.methodType(long.class, Object.class));
    newCommit =
        loader
            .loadClass("org.apache.kafka.clients.consumer.OffsetAndMetadata")
            .getConstructor(long.class, String.class);
    // With this topology's name on it, the spout resumes there whatever its first-poll strategy.
    commitMetadata =
        (String)
            call(PrivateField.KAFKA_COMMIT_METADATA.in(spoutType).get(spout), "getCommitMetadata");
    topicFilter = call(config, "getTopicFilter");

    Field itsConsumer = PrivateField.KAFKA_CONSUMER.in(spoutType);
    consumer = itsConsumer.get(spout);
    consumerType = itsConsumer.getType();
    boolean hasPositions = restored.keySet().stream().anyMatch(key -> key.matches(".+-\\d+"));
    listings = new TopicListings(consumer, consumerType, hasPositions);
    commitSync = consumerType.getMethod("commitSync", Map.class);
    itsConsumer.set(
        spout,
        Proxy.newProxyInstance(
            loader, new Class<?>[] {consumerType}, (proxy, method, args) -> pass(method, args)));
  }

  /**
   * For a spout that has opened and is not active yet. Null for any other kind.
   *
   * @param locked runs an action under the executor's lock
   */
  public static @Nullable SourcePosition of(
      Object spout, Map<String, String> restored, Consumer<Runnable> locked) {
    Class<?> type = spout.getClass();
    while (type != null && !type.getName().equals(KafkaSpoutClasses.SPOUT)) {
      type = type.getSuperclass();
    }
    if (type == null
        || Stream.of(type.getDeclaredFields())
            .noneMatch(
                field -> field.getType().getName().equals(KafkaSpoutClasses.SIGN_OF_STORM_2))) {
      return null;
    }
    try {
      Object config = PrivateField.KAFKA_SPOUT_CONFIG.in(type).get(spout);
      return call(config, "getProcessingGuarantee").toString().equals("AT_LEAST_ONCE")
          ? new KafkaPosition(spout, type, config, restored, locked)
          : null;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "This KafkaSpout is not that of Storm 2.0 to 2.8, so Gale cannot keep its position: " + e,
          e);
    }
  }

  private static Object call(Object target, String method, Object... args)
      throws ReflectiveOperationException {
    return MethodUtils.invokeMethod(target, method, args);
  }

  private @Nullable Object pass(Method method, Object[] args) throws Throwable {
    try {
      Object result = method.invoke(consumer, args);
      if (method.getName().equals("assignment") && subscription == null) {
        subscribed(); // The spout asks this next, even if none of the partitions are its own.
      } else if (LISTINGS.contains(method.getName()) && subscription != null) {
        forgetRestored();
      } else if (method.getName().equals("assign")) {
        assigned((Collection<?>) args[0]);
      } else if (method.getName().equals("position") && !partitions.containsKey(args[0])) {
        // Or a failure before the first ack would have LATEST skip ahead once more.
        begin(Map.of(args[0], PartitionPosition.startingAt((Long) result)));
      } else if (method.equals(commitSync)) {
        for (Map.Entry<?, ?> commit : ((Map<?, ?>) args[0]).entrySet()) {
          long offset = (Long) call(commit.getValue(), "offset");
          locked.accept(
              () ->
                  Optional.ofNullable(partitions.get(commit.getKey()))
                      .ifPresent(partition -> partition.committed(offset)));
        }
      }
      return switch (method.getName()) {
        case "listTopics" -> listings.ofAll((Map<?, ?>) result);
        case "partitionsFor" -> listings.ofTopic(args[0], (List<?>) result);
        default -> result;
      };
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  private void subscribed() throws ReflectiveOperationException {
    Collection<?> all = (Collection<?>) call(topicFilter, "getAllSubscribedPartitions", consumer);
    String topics = subscribedTopics(all);
    Subscription before = Subscription.in(restored);
    Set<String> unstarted = new HashSet<>();
    for (Object partition : all) {
      String name = partition.toString();
      if (restored.containsKey(name)) {
        continue;
      }
      if (before.isOlderThan(name, topics)) {
        newerThanRestored.add(partition);
      } else {
        unstarted.add(name);
      }
    }
    subscription = new Subscription(topics, unstarted);
  }

  /** Of a filter that is not Storm's, only the topics that it has now are known. */
  private String subscribedTopics(Collection<?> all) throws ReflectiveOperationException {
    if (Stream.of(topicFilter.getClass().getMethods())
        .anyMatch(method -> method.getName().equals("getTopicsPattern"))) {
      return (String) call(topicFilter, "getTopicsPattern");
    }
    String named = String.valueOf(call(topicFilter, "getTopicsString"));
    return Subscription.anyOf(
        Stream.concat(
                Stream.of(named.split(",", -1)),
                all.stream().map(partition -> Subscription.topicOf(partition.toString())))
            .toList());
  }

  /** A partition that comes after the first assignment has been read by another task since. */
  private void forgetRestored() {
    restored = Map.of();
    newerThanRestored.clear();
  }

  private void assigned(Collection<?> assignment) throws ReflectiveOperationException {
    locked.accept(() -> partitions.keySet().retainAll(assignment));
    Map<Object, PartitionPosition> resumed = new HashMap<>();
    for (Object partition : assignment) {
      String note = restored.get(partition.toString());
      if (note != null) {
        resumed.put(partition, PartitionPosition.fromNote(note));
      }
    }
    newerThanRestored.retainAll(assignment);
    if (!newerThanRestored.isEmpty()) {
      Method beginningOffsets = consumerType.getMethod("beginningOffsets", Collection.class);
      ((Map<?, ?>) beginningOffsets.invoke(consumer, newerThanRestored))
          .forEach(
              (partition, offset) ->
                  resumed.put(partition, PartitionPosition.startingAt((Long) offset)));
    }
    forgetRestored();
    begin(resumed);
  }

  private void begin(Map<Object, PartitionPosition> positions) throws ReflectiveOperationException {
    Map<Object, Object> commits = new HashMap<>();
    for (Map.Entry<Object, PartitionPosition> position : positions.entrySet()) {
      commits.put(
          position.getKey(), newCommit.newInstance(position.getValue().resumeAt(), commitMetadata));
    }
    if (!commits.isEmpty()) {
      commitSync.invoke(consumer, commits);
      locked.accept(() -> partitions.putAll(positions));
    }
  }

  @Override
  public boolean isRestored(Object messageId) {
    PartitionPosition partition = partitionOf(messageId);
    return partition != null && partition.isRestored(offsetOf(messageId));
  }

  @Override
  public void emitted(Object messageId) {
    PartitionPosition partition = partitionOf(messageId);
    if (partition != null) {
      partition.emitted(offsetOf(messageId));
    }
  }

  @Override
  public void failed(Object messageId) {
    PartitionPosition partition = partitionOf(messageId);
    if (partition != null) {
      partition.failed(offsetOf(messageId));
    }
  }

  @Override
  public void marked() {
    partitions.values().forEach(PartitionPosition::marked);
  }

  @Override
  public Map<String, String> notes(List<Object> open) {
    Map<PartitionPosition, List<Long>> pending = new HashMap<>();
    for (Object messageId : open) {
      PartitionPosition partition = partitionOf(messageId);
      if (partition != null) {
        pending.computeIfAbsent(partition, unused -> new ArrayList<>()).add(offsetOf(messageId));
      }
    }
    Subscription known = subscription;
    Map<String, String> notes = new HashMap<>(known == null ? Map.of() : known.toNotes());
    partitions.forEach(
        (name, position) ->
            notes.put(name.toString(), position.toNote(pending.getOrDefault(position, List.of()))));
    return notes;
  }

  /** Null for a subclass's own ids, and for a partition that has moved on. */
  private @Nullable PartitionPosition partitionOf(Object messageId) {
    try {
      return idType.isInstance(messageId)
          ? partitions.get((Object) partitionOf.invokeExact(messageId))
          : null;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private long offsetOf(Object messageId) {
    try {
      return (long) offsetOf.invokeExact(messageId);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
