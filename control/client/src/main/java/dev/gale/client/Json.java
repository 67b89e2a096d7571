package dev.gale.client;

import dev.gale.bridge.RefusedException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.net.minidev.json.parser.JSONParser;
import org.apache.storm.shade.net.minidev.json.parser.ParseException;

/** The JSON that commands read and print. */
final class Json {
  private Json() {}

  static String of(Object value) {
    return JSONValue.toJSONString(value);
  }

  /** Its refusal names {@code option} and not the text, which may be secret. */
  static Map<String, Object> parseObject(String option, String text) {
    try {
      if (new JSONParser(JSONParser.MODE_JSON_SIMPLE).parse(text) instanceof Map<?, ?> parsed) {
        Map<String, Object> object = new LinkedHashMap<>();
        parsed.forEach((key, value) -> object.put(String.valueOf(key), value));
        return object;
      }
      throw new RefusedException(option + " must be a JSON object, as in {\"key\": 1}.");
    } catch (ParseException e) {
      throw new RefusedException(
          "%s is not valid JSON, at character %d.".formatted(option, e.getPosition() + 1));
    }
  }
}
