package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.HealthCall;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;

/** Gets the verdicts on all of a cluster's topologies, for a command. */
final class Verdicts {
  private Verdicts() {}

  static List<HealthCall.Entry> from(Nimbus.Iface nimbus) {
    return in(Refusals.get(() -> ask(nimbus)));
  }

  private static HealthCall.Reply ask(Nimbus.Iface nimbus) throws TException {
    try {
      return HealthCall.send(nimbus, HealthCall.ALL);
    } catch (TApplicationException e) {
      if (!GaleCall.SERVER_IS_OLDER.equals(e.getMessage())) {
        throw e;
      }
      Verdict unknown = new Verdict(Health.UNKNOWN, GaleCall.SERVER_IS_OLDER, Instant.now());
      return new HealthCall.Reply(
          nimbus.getTopologySummaries().stream()
              .map(summary -> new HealthCall.Entry(summary, unknown))
              .toList(),
          null);
    }
  }

  /** An empty list must mean that nothing runs. */
  static List<HealthCall.Entry> in(HealthCall.Reply reply) {
    if (reply.trouble() != null && reply.topologies().isEmpty()) {
      throw new ClusterException("What runs, and its health, is unknown. " + reply.trouble(), null);
    }
    return reply.topologies();
  }

  static Map<String, Verdict> byName(List<HealthCall.Entry> entries) {
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    entries.forEach(entry -> verdicts.putIfAbsent(entry.summary().get_name(), entry.verdict()));
    return verdicts;
  }
}
