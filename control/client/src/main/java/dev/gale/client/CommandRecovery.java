package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.client.NimbusProxy.Call;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.nimbus.calls.GaleCall;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.jspecify.annotations.Nullable;

/**
 * Does for a command with no server what a server's timer does: it adopts the kills and rebalances
 * that interrupted commands left. It does so once for each topology that the command asks about, so
 * a command neither waits for other topologies nor connects to a cluster that it has no use for.
 */
final class CommandRecovery {

  /** Stands for all topologies, since none has an empty name or id. */
  private static final String ALL = "";

  private static final Set<String> LISTINGS = Set.of("getClusterInfo", "getTopologySummaries");

  /** In addition to the getTopology calls. A kill is left out, as it replaces what is pending. */
  private static final Set<String> ABOUT_ONE_TOPOLOGY =
      Set.of(
          "activate",
          "deactivate",
          "rebalance",
          "debug",
          "uploadNewCredentials",
          "getLogConfig",
          "getUserTopology",
          "getComponentPageInfo");

  private final GaleNimbus nimbus;
  private final Set<String> adopted = ConcurrentHashMap.newKeySet();

  private CommandRecovery(GaleNimbus nimbus) {
    this.nimbus = nimbus;
  }

  static Nimbus.Iface around(GaleNimbus nimbus) {
    return NimbusProxy.of(new CommandRecovery(nimbus)::callAndAdopt);
  }

  /** In this order, so that the call does not meet a job that is just being cancelled. */
  private @Nullable Object callAndAdopt(Call call) throws Throwable {
    Object result;
    try {
      result = call.on(nimbus);
    } catch (RefusedException | InvalidTopologyException e) {
      adoptFor(call); // What is pending may be the reason for the refusal.
      throw e;
    }
    adoptFor(call);
    return result;
  }

  private void adoptFor(Call call) {
    String subject = subjectOf(call);
    // Looking for them would wait for a JobManager that the call has just found away.
    if (subject == null || nimbus.health().isInOutage() || !adopted.add(subject)) {
      return;
    }
    try {
      nimbus.adoptPending(
          topology ->
              subject.equals(ALL)
                  || subject.equals(topology.name())
                  || subject.equals(topology.id()));
    } catch (ClusterException e) {
      Progress.CONSOLE.warn(
          "Cannot look for unfinished kills and rebalances: {}", e.getMessage(), e);
    }
  }

  /** A topology's name or id, {@link #ALL}, or null if the call is about no topology. */
  private static @Nullable String subjectOf(Call call) {
    String method = call.method().getName();
    if (LISTINGS.contains(method)) {
      return ALL;
    }
    if (method.startsWith("getTopology") || ABOUT_ONE_TOPOLOGY.contains(method)) {
      Object first = call.args()[0];
      return GaleCall.in(first).map(GaleCall::topology).orElse(String.valueOf(first));
    }
    return null;
  }
}
