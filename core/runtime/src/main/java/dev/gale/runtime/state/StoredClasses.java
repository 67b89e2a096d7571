package dev.gale.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.gale.plan.PlacedTypes;
import dev.gale.store.Document;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint notes of the classes in one task's state, so that a restore can tell what a new
 * jar has changed. Every later release must be able to read the note. Not thread-safe.
 */
final class StoredClasses {
  /** In place of a checksum: the same key may get other bytes with no change to the class. */
  private static final String VARIES = "";

  private final Set<Registration> seenInKeys = new HashSet<>();
  private final Set<Registration> seen = new HashSet<>();

  /** The checksums of the classes in keys, and of their serializers. */
  private final Map<String, String> keys = new TreeMap<>();

  /** Kryo stores an enum's constants and a record's components by their place alone. */
  private final Map<String, List<String>> enums = new TreeMap<>();

  private final Map<String, List<String>> records = new TreeMap<>();

  /** Those whose keys all have the form that today's classes give them. */
  private final Set<String> tables = new TreeSet<>();

  private @Nullable String note;

  void metInKey(Registration stored) {
    if (seenInKeys.add(stored)) {
      keys.put(stored.getType().getName(), checksumOf(stored));
      note = null;
      met(stored);
    }
  }

  void met(Registration stored) {
    if (!seen.add(stored)) {
      return;
    }
    Class<?> type = stored.getType();
    String serializer = stored.getSerializer().getClass().getSimpleName();
    if (type.isEnum() && serializer.equals("EnumSerializer")) {
      enums.put(
          type.getName(),
          Stream.of(type.getEnumConstants()).map(value -> ((Enum<?>) value).name()).toList());
    } else if (type.isRecord() && serializer.equals("RecordSerializer")) {
      records.put(type.getName(), PlacedTypes.componentsOf(type));
    }
    note = null;
  }

  private static String checksumOf(Registration stored) {
    Class<?> type = stored.getType();
    if (stored.getSerializer() instanceof JavaSerializer
        || Set.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)) {
      return VARIES;
    }
    CRC32 checksum = new CRC32();
    for (Class<?> leaf : List.of(type, stored.getSerializer().getClass())) {
      for (Class<?> next = leaf;
          next != null && next != Object.class && !next.isArray();
          next = next.getSuperclass()) {
        try (InputStream file =
            next.getResourceAsStream("/" + next.getName().replace('.', '/') + ".class")) {
          if (file == null) {
            return VARIES;
          }
          checksum.update(file.readAllBytes());
        } catch (IOException unreadable) {
          return VARIES;
        }
      }
    }
    return Long.toHexString(checksum.getValue());
  }

  /**
   * Takes over a restored note. Returns what would be misread, if anything.
   *
   * @param ofKeys tells this of each class that it is asked for, as does {@code ofValues}
   */
  Optional<String> restore(String restored, Kryo ofKeys, Kryo ofValues) {
    Document before = Document.decode("The note of the state's classes", restored.getBytes(UTF_8));
    Map<String, String> keysBefore = before.entries("keys", Document::text);
    keysBefore.keySet().forEach(name -> meet(name, ofKeys));
    if (keys.equals(keysBefore) && !keys.containsValue(VARIES)) {
      tables.addAll(before.texts("tables"));
    }
    PlacedTypes placed = PlacedTypes.in(before);
    placed.names().forEach(name -> meet(name, ofValues));
    return placed.misreadBy(new PlacedTypes(enums, records));
  }

  private static void meet(String name, Kryo kryo) {
    try {
      kryo.getRegistration(Class.forName(name, false, kryo.getClassLoader()));
    } catch (ClassNotFoundException gone) {
      // The state may hold none any more. If it does, reading that fails.
    }
  }

  boolean areKeysCurrentIn(String table) {
    return tables.contains(table);
  }

  void setKeysCurrentIn(String table) {
    tables.add(table);
    note = null;
  }

  String toNote() {
    if (note == null) {
      Map<String, ?> fields =
          Map.of("keys", keys, "enums", enums, "records", records, "tables", List.copyOf(tables));
      note = new String(Document.encode(fields), UTF_8);
    }
    return note;
  }
}
