package dev.gale.control;

import dev.gale.store.Document;
import java.util.Map;

/**
 * Asks each worker to sample its executors for so long, and to report an {@link Observation}.
 *
 * @param expiresAtMillis when nobody waits for the answer any more
 */
public record Watch(String id, long millis, long expiresAtMillis) {
  public boolean hasExpired() {
    return System.currentTimeMillis() > expiresAtMillis;
  }

  Map<String, Object> toFields() {
    return Map.of("id", id, "millis", millis, "expiresAt", expiresAtMillis);
  }

  static Watch of(Document stored) {
    return new Watch(stored.text("id"), stored.number("millis"), stored.number("expiresAt"));
  }
}
