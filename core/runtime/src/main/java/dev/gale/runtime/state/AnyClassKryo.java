package dev.gale.runtime.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.strategy.InstantiatorStrategy;
import org.objenesis.strategy.StdInstantiatorStrategy;

/** Takes as many classes as it can, since Storm's default state never had to serialize any. */
final class AnyClassKryo extends Kryo {
  /** The id of a class that is stored by its name, as all are but the primitives and String. */
  static final int BY_NAME = -1;

  /** Only for keys. */
  private final @Nullable SortedElements order;

  private @Nullable Consumer<Registration> listener;

  AnyClassKryo(@Nullable SortedElements order) {
    this.order = order;
    setRegistrationRequired(false);
    setClassLoader(Thread.currentThread().getContextClassLoader());
    InstantiatorStrategy byConstructor = getInstantiatorStrategy();
    setInstantiatorStrategy(
        new StdInstantiatorStrategy() {
          @Override
          public <T> ObjectInstantiator<T> newInstantiatorOf(Class<T> type) {
            return hasPlainConstructor(type)
                ? byConstructor.newInstantiatorOf(type)
                : super.newInstantiatorOf(type);
          }
        });
  }

  /** It hears of each class that is stored by name, at least once. */
  void tell(Consumer<Registration> listener) {
    this.listener = listener;
  }

  @Override
  @SuppressWarnings("rawtypes") // Kryo's signature.
  public Registration getRegistration(Class type) {
    Registration registration = super.getRegistration(type);
    if (registration.getId() == BY_NAME && listener != null) {
      listener.accept(registration);
    }
    return registration;
  }

  /** Kryo would write only a collection's elements, and add them to an empty one of its class. */
  @Override
  @SuppressWarnings("rawtypes") // Kryo's signature.
  public Serializer<?> getDefaultSerializer(Class type) {
    Serializer<?> usual = super.getDefaultSerializer(type);
    boolean isByElements =
        usual.getClass() == CollectionSerializer.class || usual.getClass() == MapSerializer.class;
    boolean isOnlyElements =
        type == Values.class
            || (type.getName().startsWith("java.")
                && Modifier.isPublic(type.getModifiers())
                && hasPlainConstructor(type));
    if (isByElements && !isOnlyElements && Serializable.class.isAssignableFrom(type)) {
      return new JavaSerializer();
    }
    return order == null ? usual : order.inPlaceOf(usual, type);
  }

  @Override
  @SuppressWarnings("rawtypes") // Kryo's signature.
  protected Serializer<?> newDefaultSerializer(Class type) {
    return new ExactFieldSerializer<>(this, type);
  }

  private static boolean hasPlainConstructor(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors())
        .anyMatch(c -> c.getParameterCount() == 0 && c.trySetAccessible());
  }
}
