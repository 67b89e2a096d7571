package dev.gale.web.http;

import dev.gale.bridge.RefusedException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.UploadedFile;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.shade.net.minidev.json.parser.JSONParser;
import org.apache.storm.shade.net.minidev.json.parser.ParseException;
import org.jspecify.annotations.Nullable;

/** Reads what a caller has sent, and says what is wrong with it. */
public final class Input {
  private Input() {}

  public static String topologyId(Context request) {
    return request.pathParam("id");
  }

  /** No body counts as an empty object. */
  public static Map<?, ?> body(Context request) {
    String text = textOf(request);
    try {
      return text.isBlank()
          ? Map.of()
          : object("The body", new JSONParser(JSONParser.MODE_RFC4627).parse(text));
    } catch (ParseException e) {
      throw new RefusedException("The body is not JSON: " + e.getMessage(), e);
    }
  }

  private static String textOf(Context request) {
    try {
      return request.body();
    } catch (HttpResponseException tooLarge) {
      throw tooLarge;
    } catch (Exception e) {
      throw new RefusedException("The body is cut short, or its encoding is unknown: " + e, e);
    }
  }

  /** Null if the request is no form, or the form has no such file. */
  public static @Nullable UploadedFile file(Context request, String name) {
    try {
      return request.uploadedFile(name);
    } catch (Exception e) {
      throw new RefusedException(
          "The form is malformed, cut short or too large: " + Throwables.getRootCause(e), e);
    }
  }

  /** A field of a form, without the spaces around it. Empty if there is none. */
  public static String field(Context request, String name) {
    return Objects.requireNonNullElse(request.formParam(name), "").strip();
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
