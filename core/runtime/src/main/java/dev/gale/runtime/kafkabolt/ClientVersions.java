package dev.gale.runtime.kafkabolt;

import dev.gale.plan.KafkaWriters;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.org.apache.commons.lang.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/** All that differs between the releases of kafka-clients, from 0.11 to 4. */
final class ClientVersions {
  private static final String GROUP = "org.apache.kafka.clients.consumer.ConsumerGroupMetadata";

  private ClientVersions() {}

  /** A private part of a producer. From 4.1 on, some are wrapped. */
  static Object partOf(KafkaProducer<?, ?> producer, String name) {
    try {
      return FieldUtils.getDeclaredField(KafkaProducer.class, name, true) != null
          ? FieldUtils.readDeclaredField(producer, name, true)
          : ((Supplier<?>) FieldUtils.readDeclaredField(producer, name + "Plugin", true)).get();
    } catch (IllegalAccessException | IllegalArgumentException e) {
      throw KafkaWriters.refusal(
          "the producer of this kafka-clients has no '%s' where 0.11 to 4.2 have it"
              .formatted(name));
    }
  }

  /** A serializer, which may add headers. */
  interface Serializing {
    byte @Nullable [] serialize(String topic, Headers headers, @Nullable Object data);
  }

  @SuppressWarnings("unchecked") // As in Kafka, a value of another type fails in the serializer.
  static Serializing serializing(Object serializer) {
    if (method(Serializer.class, "serialize", 3).isPresent()) {
      return ((Serializer<Object>) serializer)::serialize;
    }
    Method extended =
        method(
                type(Serializer.class.getPackageName() + ".ExtendedSerializer").orElseThrow(),
                "serialize",
                3)
            .orElseThrow();
    return (topic, headers, data) -> (byte[]) invoke(extended, serializer, topic, headers, data);
  }

  /** A producer's interceptors. They log their own failures. */
  static final class Intercepting {
    private final Object chain;
    private final Method onSend;
    private final Method onAcknowledgement;

    Intercepting(Object chain) {
      this.chain = chain;
      onSend = method(chain.getClass(), "onSend", 1).orElseThrow();
      onAcknowledgement =
          method(chain.getClass(), "onAcknowledgement", 3)
              .or(() -> method(chain.getClass(), "onAcknowledgement", 2))
              .orElseThrow();
    }

    @SuppressWarnings("unchecked")
    ProducerRecord<Object, Object> onSend(ProducerRecord<Object, Object> record) {
      return (ProducerRecord<Object, Object>) invoke(onSend, chain, record);
    }

    void onAcknowledgement(RecordMetadata place, @Nullable Exception failure, Headers headers) {
      @Nullable Object[] all = {place, failure, headers};
      invoke(onAcknowledgement, chain, Arrays.copyOf(all, onAcknowledgement.getParameterCount()));
    }
  }

  /** What a callback gets with a failure: -1 for every number. */
  static RecordMetadata noMetadataIn(String topic) {
    Constructor<?> any = RecordMetadata.class.getConstructors()[0];
    Object[] args = new Object[any.getParameterCount()];
    Class<?>[] types = any.getParameterTypes();
    Arrays.setAll(args, i -> types[i].isPrimitive() ? Integer.valueOf(-1) : null);
    args[0] = new TopicPartition(topic, -1);
    return (RecordMetadata) create(any, args);
  }

  static void sendOffsets(
      KafkaProducer<?, ?> producer, Map<TopicPartition, OffsetAndMetadata> offsets, String group) {
    Class<?> groupType = type(GROUP).orElse(String.class);
    try {
      invoke(
          KafkaProducer.class.getMethod("sendOffsetsToTransaction", Map.class, groupType),
          producer,
          offsets,
          create(groupType.getConstructor(String.class), group));
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("This kafka-clients is not one of 0.11 to 4.2", e);
    }
  }

  static @Nullable OffsetAndMetadata committed(
      KafkaConsumer<?, ?> consumer, TopicPartition partition) {
    return method(KafkaConsumer.class, "committed", TopicPartition.class)
        .map(single -> Optional.ofNullable((OffsetAndMetadata) invoke(single, consumer, partition)))
        .orElseGet(() -> Optional.ofNullable(consumer.committed(Set.of(partition)).get(partition)))
        .orElse(null);
  }

  static void close(KafkaProducer<?, ?> producer, Duration wait) {
    method(KafkaProducer.class, "close", 2)
        .ifPresentOrElse(
            old -> invoke(old, producer, wait.toMillis(), TimeUnit.MILLISECONDS),
            () -> producer.close(wait));
  }

  private static Optional<Class<?>> type(String name) {
    try {
      return Optional.of(KafkaProducer.class.getClassLoader().loadClass(name));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  private static Optional<Method> method(Class<?> type, String name, int parameters) {
    return methods(type, name).filter(m -> m.getParameterCount() == parameters).findFirst();
  }

  private static Optional<Method> method(Class<?> type, String name, Class<?> parameter) {
    return methods(type, name)
        .filter(m -> List.of(m.getParameterTypes()).equals(List.of(parameter)))
        .findFirst();
  }

  private static Stream<Method> methods(Class<?> type, String name) {
    return Stream.of(type.getMethods()).filter(method -> method.getName().equals(name));
  }

  private static Object invoke(Method method, Object target, @Nullable Object... args) {
    try {
      return method.invoke(target, args);
    } catch (ReflectiveOperationException e) {
      throw unwrapped(e);
    }
  }

  private static Object create(Constructor<?> constructor, Object... args) {
    try {
      return constructor.newInstance(args);
    } catch (ReflectiveOperationException e) {
      throw unwrapped(e);
    }
  }

  private static RuntimeException unwrapped(ReflectiveOperationException e) {
    if (e.getCause() != null) {
      Throwables.throwIfUnchecked(e.getCause());
    }
    return new IllegalStateException(e);
  }
}
