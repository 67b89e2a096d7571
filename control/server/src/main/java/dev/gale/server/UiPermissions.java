package dev.gale.server;

import dev.gale.nimbus.GaleNimbus;
import java.net.InetAddress;
import java.util.Map;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;

/** Holds the UI's callers to the authorizer that guards the Nimbus protocol. */
public final class UiPermissions {
  private final GaleNimbus nimbus;
  private final Authorization authorization;
  private final boolean hasAuthorizer;

  public UiPermissions(Map<String, Object> conf, GaleNimbus nimbus) {
    this.nimbus = nimbus;
    authorization = new Authorization(conf, nimbus);
    hasAuthorizer = conf.get(Authorization.AUTHORIZER) != null;
  }

  /** With an authorizer, not even reading is open to all. */
  public boolean letsAnyoneRead() {
    return !hasAuthorizer;
  }

  /** {@code call} is the method of Nimbus that the request amounts to. */
  public void check(InetAddress from, String principal, String call, @Nullable String topologyId)
      throws AuthorizationException, NotAliveException {
    String subject =
        topologyId != null && Authorization.takesName(call)
            ? nimbus.getTopologySummary(topologyId).get_name()
            : topologyId;
    Listener.noteCaller(from, principal);
    try {
      authorization.check(call, subject);
    } catch (Authorization.NoSuchTopology e) {
      throw new WrappedNotAliveException(e.getMessage());
    } finally {
      Listener.noteCaller(from, null);
    }
  }

  /** Whether that user may read the errors of the topology that has this config. */
  public boolean showsErrorsOf(InetAddress from, String principal, Map<String, Object> conf) {
    Listener.noteCaller(from, principal);
    try {
      return authorization.showsErrorsOf(conf);
    } finally {
      Listener.noteCaller(from, null);
    }
  }

  /** Flink would write there with its own rights, and not the caller's. */
  public void checkSavepointPath(InetAddress from, String principal, @Nullable String path)
      throws AuthorizationException {
    Listener.noteCaller(from, principal);
    try {
      authorization.checkSavepointPath(path);
    } finally {
      Listener.noteCaller(from, null);
    }
  }
}
