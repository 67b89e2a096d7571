package dev.gale.runtime.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.serializers.CompatibleFieldSerializer;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object's fields by name, just as Kryo does, and reads back what Kryo would get wrong in
 * silence: a null where the constructor sets a value, a field that hides one of a superclass, and a
 * field whose type has changed. Not thread-safe.
 */
final class ExactFieldSerializer<T> extends CompatibleFieldSerializer<T> {
  ExactFieldSerializer(Kryo kryo, Class<?> type) {
    super(kryo, type);
  }

  /** Kryo skips a stored null. A field that the class has gained since keeps its first value. */
  @Override
  protected T create(Kryo kryo, Input in, Class<? extends T> type) {
    T object = super.create(kryo, in, type);
    try {
      for (CachedField stored : storedFields(kryo, in)) {
        if (holdsAnObject(stored)) {
          stored.getField().set(object, null);
        }
      }
    } catch (IllegalAccessException e) {
      throw new KryoException(e);
    }
    return object;
  }

  /** Kryo may set a field with no check of its type. */
  @Override
  public T read(Kryo kryo, Input in, Class<? extends T> type) {
    T object = super.read(kryo, in, type);
    try {
      for (CachedField cached : getFields()) {
        Field field = cached.getField();
        Object value = holdsAnObject(cached) ? field.get(object) : null;
        if (value != null && !field.getType().isInstance(value)) {
          throw new KryoException(
              "A stored %s does not fit the field %s".formatted(value.getClass().getName(), field));
        }
      }
    } catch (IllegalAccessException e) {
      throw new KryoException(e);
    }
    return object;
  }

  private static boolean holdsAnObject(@Nullable CachedField cached) {
    return cached != null && !cached.getField().getType().isPrimitive();
  }

  /**
   * The names come before a graph's first object of the class. This reads them in Kryo's place, and
   * leaves their fields where Kryo looks for them, with null for each that the class has lost.
   */
  @SuppressWarnings("unchecked") // Kryo's map is raw.
  private CachedField[] storedFields(Kryo kryo, Input in) {
    if (kryo.getGraphContext().get(this) instanceof CachedField[] known) {
      return known;
    }
    List<CachedField> unmatched = new ArrayList<>(List.of(getFields()));
    CachedField[] stored = new CachedField[in.readVarInt(true)];
    for (int i = 0; i < stored.length; i++) {
      stored[i] = takeFirst(in.readString(), unmatched);
    }
    kryo.getGraphContext().put(this, stored);
    return stored;
  }

  private static @Nullable CachedField takeFirst(String name, List<CachedField> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).getField().getName().equals(name)) {
        return fields.remove(i);
      }
    }
    return null;
  }
}
