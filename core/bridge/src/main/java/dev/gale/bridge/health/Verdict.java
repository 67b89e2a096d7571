package dev.gale.bridge.health;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A topology's health, and why.
 *
 * @param culprit the spout or bolt to look at
 * @param stack where the culprit's thread is, or the trace of its last crash
 */
public record Verdict(
    Health health, String reason, @Nullable String culprit, Instant since, @Nullable String stack) {

  public Verdict {
    since = since.truncatedTo(ChronoUnit.SECONDS);
  }

  public Verdict(Health health, String reason, Instant since) {
    this(health, reason, null, since, null);
  }

  /** For those who may list the topology but not read its errors, which a reason may quote. */
  public Verdict withoutCause() {
    return health.isWell()
        ? this
        : new Verdict(health, "Only those who may read this topology see why.", since);
  }

  /** As JSON. */
  public Map<String, @Nullable Object> toFields() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("state", health.label());
    fields.put("reason", reason);
    fields.put("culprit", culprit);
    fields.put("since", since.toString());
    fields.put("stack", stack);
    return fields;
  }

  /** For a terminal. The reason may quote an exception, whose control characters must not act. */
  public String toLine() {
    return "%s since %s. %s".formatted(health.label(), since, reason.replaceAll("\\p{Cc}", " "));
  }
}
