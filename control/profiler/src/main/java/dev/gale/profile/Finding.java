package dev.gale.profile;

import dev.gale.store.Document;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * One thing that holds a topology back. The three texts are sentences for its operator.
 *
 * @param speedup the estimated throughput after the change, over the present one. It is 1 where the
 *     gain is of another kind or cannot be put in a number.
 */
public record Finding(
    Kind kind, String component, String evidence, String change, String gain, double speedup) {

  /** The faults that are told apart. */
  public enum Kind {
    NEVER_ACKS,
    TIMEOUTS,
    GARBAGE_COLLECTION,
    KEY_SKEW,
    CPU_BOUND,
    IO_BOUND,
    LOCK_CONTENTION,
    SERIALIZATION,
    MAX_PENDING,
    SLOW_SOURCE,
    OVERLOADED_CHAIN,
    OVER_PROVISIONED,
    WORTH_CHAINING;

    /** Whether it makes tuples fail, which matters more than any speed. */
    boolean failsTuples() {
      return this == NEVER_ACKS || this == TIMEOUTS;
    }

    /** As users see it, such as {@code cpu-bound}. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** For a change whose gain is throughput. */
  static Finding withSpeedup(
      Kind kind, Component component, String evidence, String change, double speedup) {
    return new Finding(kind, component.id(), evidence, change, Formats.gain(speedup), speedup);
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("kind", kind.label());
    json.put("component", component);
    json.put("evidence", evidence);
    json.put("change", change);
    json.put("gain", gain);
    json.put("speedup", Math.round(speedup * 10) / 10.0);
    return json;
  }

  static Finding of(Document json) {
    return new Finding(
        Kind.valueOf(json.text("kind").toUpperCase(Locale.ROOT).replace('-', '_')),
        json.text("component"),
        json.text("evidence"),
        json.text("change"),
        json.text("gain"),
        json.fraction("speedup"));
  }
}
