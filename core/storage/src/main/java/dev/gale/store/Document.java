package dev.gale.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.storm.shade.com.google.common.base.Enums;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/**
 * A JSON object that every later release must be able to read. Readers skip fields that they do not
 * know, so the format number rises only when that would be wrong.
 */
public final class Document {
  private static final String FORMAT_FIELD = "format";
  private static final int FORMAT = 1;

  private final String name;
  private final Map<?, ?> fields;

  private Document(String name, Map<?, ?> fields) {
    this.name = name;
    this.fields = fields;
  }

  public static byte[] encode(Map<String, ?> fields) {
    Map<String, Object> versioned = new TreeMap<>(fields);
    versioned.put(FORMAT_FIELD, FORMAT);
    return JSONValue.toJSONString(versioned).getBytes(UTF_8);
  }

  /** The content may be secret, so errors give only its {@code name}. */
  public static Document decode(String name, byte[] json) {
    if (!(JSONValue.parse(new String(json, UTF_8)) instanceof Map<?, ?> fields)) {
      throw new RefusedException(name + " is damaged: it is not a JSON object.");
    }
    Document document = new Document(name, fields);
    long format = document.number(FORMAT_FIELD);
    if (format > FORMAT) {
      throw new RefusedException(
          "%s has format %d, which a later release of Gale wrote. Upgrade to that release."
              .formatted(name, format));
    }
    return document;
  }

  public static void write(Storage storage, String path, Map<String, ?> fields) throws IOException {
    storage.write(path, new ByteArrayInputStream(encode(fields)));
  }

  public static Optional<Document> read(Storage storage, String path) throws IOException {
    try (InputStream content = storage.read(path)) {
      return Optional.of(decode("The stored file " + path, content.readAllBytes()));
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    }
  }

  /** What {@link #bytes} reads. */
  public static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  public boolean has(String field) {
    return fields.get(field) != null;
  }

  public String text(String field) {
    return get(field, String.class);
  }

  public long number(String field) {
    return get(field, Number.class).longValue();
  }

  public double fraction(String field) {
    return get(field, Number.class).doubleValue();
  }

  public boolean flag(String field) {
    return get(field, Boolean.class);
  }

  public byte[] bytes(String field) {
    try {
      return Base64.getDecoder().decode(text(field));
    } catch (IllegalArgumentException notBase64) {
      throw damaged(field);
    }
  }

  public <E extends Enum<E>> E constant(String field, Class<E> type) {
    return Enums.getIfPresent(type, text(field)).toJavaUtil().orElseThrow(() -> damaged(field));
  }

  public Document child(String field) {
    return new Document(name, get(field, Map.class));
  }

  public List<String> texts(String field) {
    List<?> values = get(field, List.class);
    return values.stream().map(String::valueOf).toList();
  }

  public List<Document> children(String field) {
    List<?> values = get(field, List.class);
    if (!values.stream().allMatch(Map.class::isInstance)) {
      throw damaged(field);
    }
    return values.stream().map(value -> new Document(name, (Map<?, ?>) value)).toList();
  }

  /** A nested object, each of whose fields {@code reader} reads. Empty if there is none. */
  public <V> Map<String, V> entries(String field, BiFunction<Document, String, V> reader) {
    Map<String, V> entries = new TreeMap<>();
    if (has(field)) {
      Document child = child(field);
      for (Object key : child.fields.keySet()) {
        entries.put((String) key, reader.apply(child, (String) key));
      }
    }
    return entries;
  }

  private <T> T get(String field, Class<T> type) {
    Object value = fields.get(field);
    if (!type.isInstance(value)) {
      throw damaged(field);
    }
    return type.cast(value);
  }

  private RefusedException damaged(String field) {
    return new RefusedException(name + " is damaged: it has no valid field '" + field + "'.");
  }
}
