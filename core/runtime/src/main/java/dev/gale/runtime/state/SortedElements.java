package dev.gale.runtime.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.CollectionSerializer;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal keys equal bytes where they hold a hashed set or map, whose order depends on its
 * capacity, its history and the JVM. Kryo's format stays, and only the order is fixed.
 */
final class SortedElements {
  private static final Set<Class<?>> HASHED_MAPS = Set.of(HashMap.class, ConcurrentHashMap.class);

  /** Another than the one that is in the middle of writing the key. */
  private final Supplier<Kryo> elements;

  SortedElements(Supplier<Kryo> newKryo) {
    elements = Suppliers.memoize(newKryo::get);
  }

  /** Subclasses where Kryo 3 and 4 apply, which tell a serializer a field's generics. */
  Serializer<?> inPlaceOf(Serializer<?> usual, Class<?> type) {
    if (HASHED_MAPS.contains(type)) {
      return new MapSerializer<Map<?, ?>>() {
        @Override
        public void write(Kryo kryo, Output out, @Nullable Map<?, ?> map) {
          super.write(kryo, out, map == null ? null : sorted(map));
        }
      };
    }
    if (type == HashSet.class) {
      return new CollectionSerializer<Collection<?>>() {
        @Override
        public void write(Kryo kryo, Output out, @Nullable Collection<?> set) {
          super.write(kryo, out, set == null ? null : sorted(set));
        }
      };
    }
    // Set.of and Map.of, where this Kryo has serializers for them.
    return usual.getClass().getSimpleName().matches("JdkImmutable(Set|Map)Serializer")
        ? new Sorting(usual)
        : usual;
  }

  private final class Sorting extends Serializer<Object> {
    private final Serializer<Object> usual;

    @SuppressWarnings("unchecked") // It gets only sets, or only maps.
    Sorting(Serializer<?> usual) {
      super(usual.getAcceptsNull());
      this.usual = (Serializer<Object>) usual;
    }

    @Override
    public void write(Kryo kryo, Output out, @Nullable Object all) {
      if (all instanceof Map<?, ?> map) {
        usual.write(kryo, out, sorted(map));
      } else {
        usual.write(kryo, out, all instanceof Set<?> set ? sorted(set) : all);
      }
    }

    @Override
    public Object read(Kryo kryo, Input in, Class<?> type) {
      return usual.read(kryo, in, type);
    }
  }

  private Map<?, ?> sorted(Map<?, ?> map) {
    Map<Object, Object> sorted = new LinkedHashMap<>();
    sorted(map.keySet()).forEach(key -> sorted.put(key, map.get(key)));
    return sorted;
  }

  private Set<?> sorted(Collection<?> set) {
    IdentityHashMap<Object, byte[]> bytes = new IdentityHashMap<>();
    set.forEach(element -> bytes.put(element, bytesOf(element)));
    Set<Object> sorted = new LinkedHashSet<>();
    bytes.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Arrays::compare))
        .forEach(entry -> sorted.add(entry.getKey()));
    return sorted;
  }

  private byte[] bytesOf(@Nullable Object element) {
    Output out = new Output(Long.BYTES, -1);
    elements.get().writeClassAndObject(out, element);
    return out.toBytes();
  }
}
