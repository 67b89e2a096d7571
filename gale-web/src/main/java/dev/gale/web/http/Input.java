package dev.gale.web.http;

import dev.gale.bridge.RefusedException;
import io.javalin.http.Context;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.parser.JSONParser;
import org.apache.storm.shade.net.minidev.json.parser.ParseException;
import org.jspecify.annotations.Nullable;

/** Reads what a caller has sent, and refuses it in words. */
public final class Input {
  private Input() {}

  public static String topologyId(Context request) {
    return request.pathParam("id");
  }

  /** No body counts as an empty object. */
  public static Map<?, ?> body(Context request) {
    try {
      return request.body().isBlank()
          ? Map.of()
          : object("The body", new JSONParser(JSONParser.MODE_RFC4627).parse(request.body()));
    } catch (ParseException e) {
      throw new RefusedException("The body is not JSON: " + e.getMessage(), e);
    }
  }

  /** Nothing counts as an empty object. */
  public static Map<?, ?> object(String what, @Nullable Object value) {
    if (value != null && !(value instanceof Map)) {
      throw new RefusedException(what + " must be a JSON object.");
    }
    return value instanceof Map<?, ?> entries ? entries : Map.of();
  }

  /** Storm takes a number in quotes too. */
  public static int count(String what, @Nullable Object value) {
    if (!String.valueOf(value).matches("\\d{1,9}")) {
      throw new RefusedException(what + " must be a whole number from 0 up, not " + value + ".");
    }
    return Integer.parseInt(String.valueOf(value));
  }
}
