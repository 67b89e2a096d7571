package dev.gale.runtime.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.esotericsoftware.kryo.util.MapReferenceResolver;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.serialization.IKryoDecorator;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.shade.com.google.common.hash.Hashing;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of keys and values: Kryo's, with classes and fields by name, so that an upgrade
 * may change both. It calls only what Kryo 3 to 5 have in common. Not thread-safe.
 */
final class StateCodec {
  private static final int FIRST_BUFFER_BYTES = 256;

  final StoredClasses classes = new StoredClasses();

  /** False for new state, and for that of format 1. */
  final boolean hasClassesNote;

  private final String component;
  private final AnyClassKryo keys;
  private final AnyClassKryo values;
  private final Set<Class<?>> readBack = new HashSet<>();
  private final Output out = new Output(FIRST_BUFFER_BYTES, -1);

  /** Gathers the objects of the value that is being written, if they are wanted. */
  private @Nullable List<Object> parts;

  /** Throws if today's classes would misread the state that {@code classesNote} was saved with. */
  StateCodec(Map<String, Object> conf, TopologyContext context, @Nullable String classesNote) {
    component = context.getThisComponentId();
    hasClassesNote = classesNote != null;
    keys = newKeyKryo(conf, context);
    values = newKryo(conf, context, null);
    values.setReferences(true);
    // One that a decorator has set may write other bytes.
    if (values.getReferenceResolver().getClass() == MapReferenceResolver.class) {
      values.setReferenceResolver(new PartGatherer());
    }
    keys.tell(classes::metInKey);
    values.tell(classes::met);
    String misread =
        classesNote == null ? null : classes.restore(classesNote, keys, values).orElse(null);
    if (misread != null) {
      throw unreadable(misread, null);
    }
  }

  private final class PartGatherer extends MapReferenceResolver {
    @Override
    public int addWrittenObject(Object object) {
      if (parts != null) {
        parts.add(object);
      }
      return super.addWrittenObject(object);
    }
  }

  private static AnyClassKryo newKeyKryo(Map<String, Object> conf, TopologyContext context) {
    AnyClassKryo kryo = newKryo(conf, context, new SortedElements(() -> newKeyKryo(conf, context)));
    kryo.setReferences(false); // Equal keys need equal bytes, whichever objects they share.
    return kryo;
  }

  private static AnyClassKryo newKryo(
      Map<String, Object> conf, TopologyContext context, @Nullable SortedElements order) {
    AnyClassKryo kryo = new AnyClassKryo(order);
    StormSerializers.addTo(kryo, context);
    int firstOfUsers = kryo.getNextRegistrationId();
    for (String setting :
        List.of(Config.TOPOLOGY_KRYO_REGISTER, Config.TOPOLOGY_STATE_KRYO_REGISTER)) {
      SerializationFactory.register(kryo, conf.get(setting), conf, true);
    }
    for (String decorator : ObjectReader.getStrings(conf.get(Config.TOPOLOGY_KRYO_DECORATORS))) {
      ReflectionUtils.<IKryoDecorator>newInstance(decorator).decorate(kryo);
    }
    // Their numbers would shift with any change to those settings.
    for (int id = kryo.getNextRegistrationId() - 1; id >= firstOfUsers; id--) {
      Registration numbered = kryo.getRegistration(id);
      kryo.getClassResolver()
          .register(
              new Registration(numbered.getType(), numbered.getSerializer(), AnyClassKryo.BY_NAME));
    }
    return kryo;
  }

  byte[] writeKey(Object key) {
    return write(keys, key);
  }

  byte[] writeValue(Object value) {
    return write(values, value);
  }

  /** Also adds the value and the objects in it to {@code parts}. */
  byte[] writeValue(Object value, List<Object> parts) {
    this.parts = parts;
    try {
      byte[] stored = write(values, value);
      for (Object part : List.copyOf(parts)) {
        // Kryo does not see what is in these.
        if (values.getSerializer(part.getClass()) instanceof JavaSerializer) {
          parts.addAll(Reachable.from(part));
        }
      }
      return stored;
    } finally {
      this.parts = null;
      if (parts.isEmpty()) {
        parts.add(value);
      }
    }
  }

  /** Tells whether a value has changed, without a copy of it. */
  static long fingerprintOf(byte[] stored) {
    return Hashing.farmHashFingerprint64().hashBytes(stored).asLong();
  }

  String component() {
    return component;
  }

  Object readKey(byte[] stored) {
    return read(keys, stored);
  }

  Object readValue(byte[] stored) {
    return read(values, stored);
  }

  private byte[] write(Kryo kryo, Object object) {
    try {
      out.setPosition(0);
      kryo.writeClassAndObject(out, object);
      byte[] bytes = out.toBytes();
      if (!readBack.contains(object.getClass())) {
        // Better now than in a recovery, when the state is needed.
        kryo.readClassAndObject(new Input(bytes));
        readBack.add(object.getClass());
      }
      return bytes;
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      throw new IllegalArgumentException(
          "Cannot store a %s in the state of '%s': %s. Give it a serializer in %s, or set %s to %s, which stores nothing."
              .formatted(
                  object.getClass().getName(),
                  component,
                  firstLineOf(e),
                  Config.TOPOLOGY_KRYO_REGISTER,
                  Config.TOPOLOGY_STATE_PROVIDER,
                  InMemoryKeyValueStateProvider.class.getName()),
          e);
    }
  }

  private Object read(Kryo kryo, byte[] stored) {
    try {
      return kryo.readClassAndObject(new Input(stored));
    } catch (RuntimeException e) {
      throw unreadable(firstLineOf(e), e);
    }
  }

  IllegalStateException unreadable(String why, @Nullable Throwable cause) {
    return new IllegalStateException(
        "Cannot read the saved state of '%s': %s. Put its classes back in the jar, or start with --drop-state %s."
            .formatted(component, why, component),
        cause);
  }

  private static String firstLineOf(Throwable error) {
    return error.toString().lines().findFirst().orElse("");
  }
}
