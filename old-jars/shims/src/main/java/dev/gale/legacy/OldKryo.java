package dev.gale.legacy;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.FieldSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import java.util.Collection;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What serializers that were written for Kryo 2 to 4 call, and what Kryo called in them. */
@SuppressWarnings("overloads") // The names are Storm's, and only rewritten code calls them.
public final class OldKryo {
  private static final String KRYO_4 = "2.5";

  private OldKryo() {}

  /** The old form of a subclass of {@link CollectionSerializer}. */
  public interface CollectionMaker {
    Collection<?> create(Kryo kryo, Input input, Class<?> type);
  }

  /** The old form of a subclass of {@link MapSerializer}. */
  public interface MapMaker {
    Map<?, ?> create(Kryo kryo, Input input, Class<?> type);
  }

  @Bridges(in = CollectionSerializer.class, until = KRYO_4)
  public static Collection<?> create(
      CollectionMaker maker, Kryo kryo, Input in, Class<?> type, int size) {
    return maker.create(kryo, in, type);
  }

  @Bridges(in = MapSerializer.class, until = KRYO_4)
  public static Map<?, ?> create(MapMaker maker, Kryo kryo, Input in, Class<?> type, int size) {
    return maker.create(kryo, in, type);
  }

  private static void configure(
      FieldSerializer<?> serializer, Consumer<FieldSerializer.FieldSerializerConfig> change) {
    change.accept(serializer.getFieldSerializerConfig());
    serializer.updateFields();
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setFieldsCanBeNull(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setFieldsCanBeNull(on));
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setFieldsAsAccessible(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setFieldsAsAccessible(on));
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setIgnoreSyntheticFields(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setIgnoreSyntheticFields(on));
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setFixedFieldTypes(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setFixedFieldTypes(on));
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setCopyTransient(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setCopyTransient(on));
  }

  @Replaces(in = FieldSerializer.class, until = KRYO_4)
  public static void setSerializeTransient(FieldSerializer<?> serializer, boolean on) {
    configure(serializer, config -> config.setSerializeTransient(on));
  }

  @Replaces(in = Input.class, until = KRYO_4)
  public static int total(Input in) {
    return (int) in.total();
  }

  @Replaces(in = Input.class, until = KRYO_4)
  public static void rewind(Input in) {
    in.reset();
  }

  @Replaces(in = Input.class, until = KRYO_4)
  public static boolean eof(Input in) {
    return in.end();
  }

  @Replaces(in = Input.class, until = KRYO_4)
  public static float readFloat(Input in, float precision, boolean isPositive) {
    return in.readVarFloat(precision, isPositive);
  }

  @Replaces(in = Input.class, until = KRYO_4)
  public static double readDouble(Input in, double precision, boolean isPositive) {
    return in.readVarDouble(precision, isPositive);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static int total(Output out) {
    return (int) out.total();
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void clear(Output out) {
    out.reset();
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeString(Output out, @Nullable CharSequence text) {
    out.writeString(text == null ? null : text.toString());
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static int writeFloat(Output out, float value, float precision, boolean isPositive) {
    return out.writeVarFloat(value, precision, isPositive);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static int writeDouble(Output out, double value, double precision, boolean isPositive) {
    return out.writeVarDouble(value, precision, isPositive);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeInts(Output out, int[] values) {
    out.writeInts(values, 0, values.length);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeInts(Output out, int[] values, boolean arePositive) {
    out.writeInts(values, 0, values.length, arePositive);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeLongs(Output out, long[] values) {
    out.writeLongs(values, 0, values.length);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeLongs(Output out, long[] values, boolean arePositive) {
    out.writeLongs(values, 0, values.length, arePositive);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeFloats(Output out, float[] values) {
    out.writeFloats(values, 0, values.length);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeShorts(Output out, short[] values) {
    out.writeShorts(values, 0, values.length);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeChars(Output out, char[] values) {
    out.writeChars(values, 0, values.length);
  }

  @Replaces(in = Output.class, until = KRYO_4)
  public static void writeDoubles(Output out, double[] values) {
    out.writeDoubles(values, 0, values.length);
  }
}
