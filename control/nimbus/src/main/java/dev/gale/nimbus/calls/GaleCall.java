package dev.gale.nimbus.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import dev.gale.store.Document;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.shade.com.google.common.base.Enums;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One of Gale's own requests about a topology. Nimbus has no such calls, so it travels as the id in
 * {@code getTopologyConf}, on whatever transport and login the client has. No real id has a colon.
 */
public record GaleCall(Kind kind, String topology, Document arguments) {
  public static final String SERVER_IS_OLDER =
      "This server's release of Gale is older than the command. Upgrade the server.";

  private static final String PREFIX = "gale:";

  /** Each is authorized as the nearest of Storm's calls. */
  public enum Kind {
    WATCH("setWorkerProfiler"),
    PROFILE("setWorkerProfiler"),
    LOADS("setWorkerProfiler"),
    RESIZE("rebalance"),
    SAVEPOINT("rebalance"),
    KILL_WITH_SAVEPOINT("killTopology"),
    HEALTH("getClusterInfo"),
    STARTED_FROM("getTopologySummaryByName");

    public final String authorizedAs;

    Kind(String authorizedAs) {
      this.authorizedAs = authorizedAs;
    }
  }

  public static Document send(
      Nimbus.Iface nimbus, Kind kind, String topology, Map<String, ?> arguments) throws TException {
    byte[] request =
        Document.encode(Map.of("kind", kind.name(), "topology", topology, "arguments", arguments));
    return Document.decode(
        "The reply", nimbus.getTopologyConf(PREFIX + new String(request, UTF_8)).getBytes(UTF_8));
  }

  /** Empty if it is a topology's id. */
  public static Optional<GaleCall> in(@Nullable Object id) {
    if (!(id instanceof String text && text.startsWith(PREFIX))) {
      return Optional.empty();
    }
    Document request =
        Document.decode("The request", text.substring(PREFIX.length()).getBytes(UTF_8));
    Kind kind =
        Enums.getIfPresent(Kind.class, request.text("kind"))
            .toJavaUtil()
            .orElseThrow(() -> new RefusedException(SERVER_IS_OLDER));
    return Optional.of(new GaleCall(kind, request.text("topology"), request.child("arguments")));
  }

  /** Where a savepoint is to go, if the caller has said. */
  public @Nullable String directory() {
    return arguments.has("directory") ? arguments.text("directory") : null;
  }

  public static String reply(Map<String, ?> fields) {
    return new String(Document.encode(fields), UTF_8);
  }
}
