package dev.gale.web.http;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object in the making. */
public final class Fields extends LinkedHashMap<String, @Nullable Object> {
  public Fields with(String key, @Nullable Object value) {
    put(key, value);
    return this;
  }

  public Fields with(Map<String, ? extends @Nullable Object> more) {
    putAll(more);
    return this;
  }

  /** Gives one value to each of the keys, which are separated by spaces. */
  public Fields withEach(String keys, @Nullable Object value) {
    for (String key : keys.split(" ", -1)) {
      put(key, value);
    }
    return this;
  }
}
