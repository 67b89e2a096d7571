package dev.gale.runtime.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.serialization.IKryoDecorator;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;

/**
 * The stored form of keys and values: Kryo's, with classes and fields by name, so that an upgrade
 * may change both. It calls only what Kryo 3 to 5 have in common. Not thread-safe.
 */
final class StateCodec {
  private static final int BY_NAME = -1;
  private static final int FIRST_BUFFER_BYTES = 256;

  private final String component;
  private final Kryo keys;
  private final Kryo values;
  private final Set<Class<?>> readBack = new HashSet<>();
  private final Output out = new Output(FIRST_BUFFER_BYTES, -1);

  StateCodec(Map<String, Object> conf, TopologyContext context) {
    component = context.getThisComponentId();
    keys = newKryo(conf, context);
    keys.setReferences(false); // Equal keys need equal bytes, whichever objects they share.
    values = newKryo(conf, context);
    values.setReferences(true);
  }

  private static Kryo newKryo(Map<String, Object> conf, TopologyContext context) {
    Kryo kryo = new AnyClassKryo();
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
          .register(new Registration(numbered.getType(), numbered.getSerializer(), BY_NAME));
    }
    return kryo;
  }

  byte[] writeKey(Object key) {
    return write(keys, key);
  }

  byte[] writeValue(Object value) {
    return write(values, value);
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
    } catch (RuntimeException | StackOverflowError e) {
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
      throw new IllegalStateException(
          "Cannot read the saved state of '%s': %s. Put its classes back in the jar, or start with --drop-state %s."
              .formatted(component, firstLineOf(e), component),
          e);
    }
  }

  private static String firstLineOf(Throwable error) {
    return error.toString().lines().findFirst().orElse("");
  }
}
