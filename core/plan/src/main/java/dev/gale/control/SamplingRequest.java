package dev.gale.control;

import dev.gale.store.Document;
import java.util.Map;

/**
 * Asks each worker to sample its executors for so long, and to report an {@link Observation}.
 *
 * @param expiresAtMillis when nobody waits for the answer any more
 */
public record SamplingRequest(String id, long millis, long expiresAtMillis) {
  public boolean hasExpired() {
    return System.currentTimeMillis() > expiresAtMillis;
  }

  Map<String, Object> toFields() {
    return Map.of("id", id, "millis", millis, "expiresAt", expiresAtMillis);
  }

  static SamplingRequest of(Document stored) {
    return new SamplingRequest(
        stored.text("id"), stored.number("millis"), stored.number("expiresAt"));
  }
}
