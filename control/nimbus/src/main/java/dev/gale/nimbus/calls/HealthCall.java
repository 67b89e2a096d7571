package dev.gale.nimbus.calls;

import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.health.Survey;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.views.TopologyViews;
import dev.gale.store.Document;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Both ends of the request for topologies' summaries with their verdicts. */
public final class HealthCall {
  /** In place of a topology's name. */
  public static final String ALL = "";

  public record Entry(TopologySummary summary, Verdict verdict) {}

  /** As in {@link Survey}. */
  public record Reply(List<Entry> topologies, @Nullable String trouble) {}

  private HealthCall() {}

  public static Reply send(Nimbus.Iface nimbus, String name) throws TException {
    Document reply = GaleCall.send(nimbus, GaleCall.Kind.HEALTH, name, Map.of());
    return new Reply(
        reply.children("topologies").stream().map(HealthCall::entryIn).toList(),
        textIn(reply, "trouble"));
  }

  /** As {@link #send}, with no Nimbus between. */
  public static Reply ask(HealthCheck health, String name) {
    return ask(health, name, conf -> true);
  }

  private static Reply ask(
      HealthCheck health, String name, Predicate<Map<String, Object>> showsErrorsOf) {
    Survey survey =
        health.survey(
            topology -> name.equals(ALL) || topology.name().equals(name),
            /* withFreshReports= */ false);
    return new Reply(
        survey.topologies().stream().map(found -> entryOf(found, showsErrorsOf)).toList(),
        survey.trouble());
  }

  /** {@code showsErrorsOf} decides by a topology's config. */
  public static Map<String, ?> answer(
      HealthCheck health, String name, Predicate<Map<String, Object>> showsErrorsOf) {
    Reply reply = ask(health, name, showsErrorsOf);
    Map<String, @Nullable Object> fields = new HashMap<>();
    fields.put("topologies", reply.topologies().stream().map(HealthCall::fieldsOf).toList());
    fields.put("trouble", reply.trouble());
    return fields;
  }

  private static Entry entryOf(
      TopologyHealth health, Predicate<Map<String, Object>> showsErrorsOf) {
    Verdict verdict = health.verdict();
    boolean isShown =
        verdict.health().isWell() || showsErrorsOf.test(health.topology().submission().conf());
    return new Entry(
        TopologyViews.summary(health.topology()), isShown ? verdict : verdict.withoutCause());
  }

  private static Map<String, ?> fieldsOf(Entry entry) {
    return Map.of(
        "summary", Document.base64(Utils.thriftSerialize(entry.summary())),
        "verdict", entry.verdict().toFields());
  }

  private static Entry entryIn(Document fields) {
    Document verdict = fields.child("verdict");
    return new Entry(
        Utils.thriftDeserialize(TopologySummary.class, fields.bytes("summary")),
        new Verdict(
            Health.labelled(verdict.text("state")),
            verdict.text("reason"),
            textIn(verdict, "culprit"),
            Instant.parse(verdict.text("since")),
            textIn(verdict, "stack")));
  }

  private static @Nullable String textIn(Document fields, String key) {
    return fields.has(key) ? fields.text(key) : null;
  }
}
