package dev.gale.runtime.transport;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.FieldSerializer;
import dev.gale.plan.StreamTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.serialization.types.ArrayListSerializer;
import org.apache.storm.serialization.types.ListDelegateSerializer;
import org.apache.storm.tuple.DetachedTuple;
import org.apache.storm.utils.ListDelegate;
import org.jspecify.annotations.Nullable;

/**
 * Turns a tuple's values into bytes and back with Storm's configured Kryo. Values of the commonest
 * types skip it, unless the topology has its own serializer for one. Not thread-safe.
 *
 * <p>It calls only what Kryo 3 to 5 have in common, since a topology may bring its own.
 */
final class ValuesCodec {
  /** In place of a count: Kryo wrote the whole list. */
  private static final int BY_KRYO = -1;

  private static final byte NULL = 0;
  private static final byte STRING = 1;
  private static final byte LONG = 2;
  private static final byte INTEGER = 3;
  private static final byte DOUBLE = 4;
  private static final byte BOOLEAN = 5;
  private static final byte BYTES = 6;
  private static final int SCRATCH_BYTES = 256;
  private static final int MAX_KEPT_SCRATCH_BYTES = 1 << 20;

  private final Map<String, Object> conf;
  private final StreamTable streams;
  private final ListDelegate list = new ListDelegate();
  private Output scratch = new Output(SCRATCH_BYTES, -1);
  private @Nullable Kryo kryo;
  private boolean maySkipKryo;

  ValuesCodec(Map<String, Object> conf, StreamTable streams) {
    this.conf = conf;
    this.streams = streams;
  }

  /** The result is good until the next call. */
  Output encode(List<Object> values, int stream) {
    Kryo configured = kryo();
    if (scratch.getBuffer().length > MAX_KEPT_SCRATCH_BYTES) {
      scratch = new Output(SCRATCH_BYTES, -1);
    }
    scratch.setPosition(0);
    if (!maySkipKryo || !writePlain(values)) {
      scratch.setPosition(0);
      scratch.writeByte(BY_KRYO);
      try {
        list.setDelegate(values);
        configured.writeObject(scratch, list);
      } catch (RuntimeException | StackOverflowError e) {
        kryo = null; // It may have stopped halfway.
        throw unserializable(values, streams.get(stream), e);
      }
    }
    return scratch;
  }

  private boolean writePlain(List<Object> values) {
    int count = values.size();
    if (count > Byte.MAX_VALUE) {
      return false;
    }
    Output out = scratch;
    out.writeByte(count);
    for (int i = 0; i < count; i++) {
      Object value = values.get(i);
      if (value instanceof String text) {
        out.writeByte(STRING);
        out.writeString(text);
      } else if (value instanceof Long number) {
        out.writeByte(LONG);
        out.writeLong(number);
      } else if (value instanceof Integer number) {
        out.writeByte(INTEGER);
        out.writeInt(number);
      } else if (value instanceof Double number) {
        out.writeByte(DOUBLE);
        out.writeDouble(number);
      } else if (value instanceof Boolean flag) {
        out.writeByte(BOOLEAN);
        out.writeBoolean(flag);
      } else if (value instanceof byte[] bytes) {
        out.writeByte(BYTES);
        out.writeInt(bytes.length, true);
        out.writeBytes(bytes);
      } else if (value == null) {
        out.writeByte(NULL);
      } else {
        return false;
      }
    }
    return true;
  }

  List<Object> decode(Input in, int stream) {
    int count = in.readByte();
    if (count == BY_KRYO) {
      return readByKryo(in, stream);
    }
    List<Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      byte type = in.readByte();
      values.add(
          switch (type) {
            case STRING -> in.readString();
            case LONG -> in.readLong();
            case INTEGER -> in.readInt();
            case DOUBLE -> in.readDouble();
            case BOOLEAN -> in.readBoolean();
            case BYTES -> in.readBytes(in.readInt(true));
            case NULL -> null;
            default -> throw new IllegalStateException("No value has the type " + type);
          });
    }
    return values;
  }

  private List<Object> readByKryo(Input in, int stream) {
    try {
      return kryo().readObject(in, ListDelegate.class).getDelegate();
    } catch (RuntimeException e) {
      kryo = null;
      throw new IllegalStateException(
          "Cannot deserialize a tuple that " + describe(streams.get(stream)) + ": " + e, e);
    }
  }

  /** Built at first use, on a thread of user code, since it runs the user's serializers. */
  private Kryo kryo() {
    if (kryo == null) {
      Kryo built = SerializationFactory.getKryo(conf);
      // What emit returns is an ArrayList on Storm, so users may emit that in turn.
      built.register(TaskIds.class, new ArrayListSerializer());
      built.register(DetachedTuple.class, new FieldSerializer<>(built, DetachedTuple.class));
      maySkipKryo =
          built.getSerializer(ListDelegate.class).getClass() == ListDelegateSerializer.class
              && Stream.of(
                      String.class,
                      Long.class,
                      Integer.class,
                      Double.class,
                      Boolean.class,
                      byte[].class)
                  .map(type -> built.getSerializer(type).getClass().getName())
                  .allMatch(name -> name.startsWith(Kryo.class.getPackageName() + "."));
      kryo = built;
    }
    return kryo;
  }

  private IllegalArgumentException unserializable(
      List<Object> values, GlobalStreamId stream, Throwable cause) {
    String culprit =
        values.stream()
            .filter(value -> !canWrite(value))
            .map(value -> "a value of class " + value.getClass().getName())
            .findFirst()
            .orElse("a tuple");
    return new IllegalArgumentException(
        "Cannot serialize %s that %s for another worker: %s. Register its classes in %s, or set %s to true."
            .formatted(
                culprit,
                describe(stream),
                cause instanceof StackOverflowError
                    ? "it refers to itself"
                    : String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
                Config.TOPOLOGY_KRYO_REGISTER,
                Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION),
        cause);
  }

  private boolean canWrite(Object value) {
    try {
      kryo().writeClassAndObject(new Output(SCRATCH_BYTES, -1), value);
      return true;
    } catch (RuntimeException | StackOverflowError e) {
      kryo = null;
      return false;
    }
  }

  private static String describe(GlobalStreamId stream) {
    return "component '%s' emitted on stream '%s'"
        .formatted(stream.get_componentId(), stream.get_streamId());
  }
}
