package dev.gale.control;

import dev.gale.store.Document;
import java.util.Map;

/**
 * A level that an operator gave a logger.
 *
 * @param timeoutSecs how long it holds, or 0 for until it is removed
 */
public record LoggerSetting(String level, long setAtMillis, int timeoutSecs) {

  public long expiresAtMillis() {
    return timeoutSecs > 0 ? setAtMillis + timeoutSecs * 1000L : Long.MAX_VALUE;
  }

  Map<String, Object> toFields() {
    return Map.of("level", level, "setAt", setAtMillis, "timeoutSecs", timeoutSecs);
  }

  static LoggerSetting of(Document stored) {
    return new LoggerSetting(
        stored.text("level"), stored.number("setAt"), (int) stored.number("timeoutSecs"));
  }
}
