package dev.gale.runtime.checkpoint;

import dev.gale.bridge.PrivateField;
import dev.gale.plan.KafkaSpoutClasses;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.shade.org.apache.commons.lang.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * The position of an at-least-once KafkaSpout of storm-kafka-client 1.0.6, 1.1.2 and later. When it
 * is given partitions, the spout tells its retry service, seeks Kafka's commits, and then tells its
 * tuple listener. So the restored position is committed at the first of those calls.
 */
final class OldClientPosition extends OldKafkaPosition {
  private final Object spout;
  private final Object topicFilter;
  private final Field consumer;
  private final Field offsetManagers;
  private final Class<?> idType;
  private final Method partitionOf;
  private final Method offsetOf;
  private final Constructor<?> newCommit;
  private final String commitMetadata;
  private final Map<Object, String> names = new ConcurrentHashMap<>();

  private OldClientPosition(
      Object spout,
      Class<?> type,
      Object subscription,
      Map<String, String> restored,
      Consumer<Runnable> locked)
      throws ReflectiveOperationException {
    super(restored, locked);
    this.spout = spout;
    topicFilter = field(subscription.getClass(), "partitionFilter").get(subscription);
    consumer = field(type, "kafkaConsumer");
    offsetManagers = field(type, "offsetManagers");
    idType = type.getClassLoader().loadClass(KafkaSpoutClasses.SPOUT + "MessageId");
    partitionOf = idType.getMethod("getTopicPartition");
    offsetOf = idType.getMethod("offset");
    newCommit =
        type.getClassLoader()
            .loadClass("org.apache.kafka.clients.consumer.OffsetAndMetadata")
            .getConstructor(long.class, String.class);
    // With this topology's name on it, the spout resumes there whatever its first-poll strategy.
    commitMetadata =
        (String) call(PrivateField.KAFKA_COMMIT_METADATA.in(type).get(spout), "getCommitMetadata");
    Field retryService = field(type, "retryService");
    Field tupleListener = field(type, "tupleListener");
    listenAt(retryService, spout, (method, args, result) -> toldRetryService(method, args));
    listenAt(
        tupleListener,
        spout,
        (method, args, result) -> {
          if (method.equals("onPartitionsReassigned")) {
            afterSeeking((Collection<?>) args[0]);
          }
        });
  }

  /**
   * Null also for an earlier release, and for a spout whose consumer group assigns its partitions,
   * as they then move between tasks at every start.
   */
  static @Nullable SourcePosition of(
      Object spout, Class<?> type, Map<String, String> restored, Consumer<Runnable> locked) {
    try {
      Object config = PrivateField.KAFKA_SPOUT_CONFIG.in(type).get(spout);
      if (Stream.of("getSubscription", "getProcessingGuarantee")
          .anyMatch(
              getter ->
                  MethodUtils.getAccessibleMethod(config.getClass(), getter, new Class<?>[0])
                      == null)) {
        return null;
      }
      Object subscription = call(config, "getSubscription");
      return subscription
                  .getClass()
                  .getName()
                  .equals(KafkaSpoutClasses.MANUAL_SUBSCRIPTION_OF_STORM_1)
              && call(config, "getProcessingGuarantee").toString().equals("AT_LEAST_ONCE")
          ? new OldClientPosition(spout, type, subscription, restored, locked)
          : null;
    } catch (ReflectiveOperationException e) {
      KafkaPositions.warnOfUnknown(type, e);
      return null;
    }
  }

  private void toldRetryService(String method, Object[] args) throws ReflectiveOperationException {
    if (method.equals("retainAll")) {
      beforeSeeking((Collection<?>) args[0]);
    } else if (method.equals("earliestRetriableOffsets")) {
      // It is about to poll. A task with no partitions has made no other call.
      subscribeOnce();
      forgetRestored();
      catchUpWithCommits();
    }
  }

  private void subscribeOnce() throws ReflectiveOperationException {
    if (hasSubscribed()) {
      return;
    }
    List<String> all =
        namesOf(
            (Collection<?>) call(topicFilter, "getFilteredTopicPartitions", consumer.get(spout)));
    if (topicFilter
        .getClass()
        .getName()
        .equals("org.apache.storm.kafka.spout.PatternTopicFilter")) {
      subscribed(field(topicFilter.getClass(), "pattern").get(topicFilter).toString(), all);
    } else {
      String named = String.valueOf(call(topicFilter, "getTopicsString"));
      subscribed(
          Subscription.anyOf(
              Stream.concat(
                      Stream.of(named.split(",", -1)), all.stream().map(Subscription::topicOf))
                  .toList()),
          all);
    }
  }

  private void beforeSeeking(Collection<?> assignment) throws ReflectiveOperationException {
    subscribeOnce();
    followOnly(namesOf(assignment));
    Map<Object, Long> starts = new HashMap<>();
    for (Object partition : assignment) {
      resume(partition.toString(), () -> firstOffsetOf(partition))
          .ifPresent(offset -> starts.put(partition, offset));
    }
    forgetRestored();
    commit(starts);
  }

  /** The spout seeks next, so the consumer may be left anywhere. */
  private long firstOffsetOf(Object partition) throws ReflectiveOperationException {
    call(consumer.get(spout), "seekToBeginning", List.of(partition));
    return (Long) call(consumer.get(spout), "position", partition);
  }

  private void afterSeeking(Collection<?> assignment) throws ReflectiveOperationException {
    Map<Object, Long> starts = new HashMap<>();
    for (Object partition : assignment) {
      if (!follows(partition.toString())) {
        starts.put(partition, (Long) call(consumer.get(spout), "position", partition));
      }
    }
    commit(starts); // Or a failure before the first ack would have LATEST skip ahead once more.
    starts.forEach((partition, offset) -> follow(partition.toString(), offset));
  }

  private void commit(Map<Object, Long> offsets) throws ReflectiveOperationException {
    Map<Object, Object> commits = new HashMap<>();
    for (Map.Entry<Object, Long> offset : offsets.entrySet()) {
      commits.put(offset.getKey(), newCommit.newInstance(offset.getValue(), commitMetadata));
    }
    if (!commits.isEmpty()) {
      call(consumer.get(spout), "commitSync", commits);
    }
  }

  private static List<String> namesOf(Collection<?> partitions) {
    return partitions.stream().map(Object::toString).toList();
  }

  @Override
  Map<String, Long> commits() throws ReflectiveOperationException {
    Map<String, Long> commits = new HashMap<>();
    for (Map.Entry<?, ?> manager : ((Map<?, ?>) offsetManagers.get(spout)).entrySet()) {
      commits.put(
          manager.getKey().toString(), (Long) call(manager.getValue(), "getCommittedOffset"));
    }
    return commits;
  }

  @Override
  @Nullable String partitionNameOf(Object messageId) throws ReflectiveOperationException {
    return idType.isInstance(messageId)
        ? names.computeIfAbsent(partitionOf.invoke(messageId), Object::toString)
        : null;
  }

  @Override
  long offsetOf(Object messageId) throws ReflectiveOperationException {
    return (Long) offsetOf.invoke(messageId);
  }
}
