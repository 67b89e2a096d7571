package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.GaleNimbus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.security.auth.IAuthorizer;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.authorizer.SimpleACLAuthorizer;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Asks Storm's authorizers about each call, under the names that they know the calls by. */
final class Authorization {
  static final String AUTHORIZER = "nimbus.authorizer";
  private static final String IMPERSONATION_AUTHORIZER = "nimbus.impersonation.authorizer";

  /** Storm's authorizers allow only admins what they do not know. */
  private static final String ANY_SAVEPOINT_PATH = "useAnySavepointPath";

  /** Their first argument names a topology. */
  private static final Set<String> BY_NAME =
      Set.of(
          "killTopology",
          "activate",
          "deactivate",
          "rebalance",
          "debug",
          "uploadNewCredentials",
          "getTopologyInfoByName",
          "getTopologySummaryByName");

  /** Their first argument is a topology's id. */
  private static final Set<String> BY_ID =
      Set.of(
          "getTopologyInfo",
          "getTopologySummary",
          "getTopologyConf",
          "getTopology",
          "getUserTopology",
          "getTopologyPageInfo",
          "getComponentPageInfo",
          "setLogConfig",
          "getLogConfig",
          "setWorkerProfiler",
          "getComponentPendingProfileActions");

  private static final Set<String> UPLOADS =
      Set.of("beginFileUpload", "uploadChunk", "finishFileUpload");

  private final GaleNimbus nimbus;
  private final @Nullable IAuthorizer authorizer;
  private final @Nullable IAuthorizer impersonation;

  Authorization(Map<String, Object> conf, GaleNimbus nimbus) {
    this.nimbus = nimbus;
    authorizer = load(conf, AUTHORIZER);
    impersonation = load(conf, IMPERSONATION_AUTHORIZER);
  }

  /** Storm lets anyone act as anyone else unless this is set. Gale lets no one. */
  static boolean allowsImpersonation(Map<String, Object> conf) {
    return conf.get(IMPERSONATION_AUTHORIZER) != null;
  }

  static boolean takesName(String call) {
    return BY_NAME.contains(call);
  }

  void check(String call, @Nullable Object firstArgument) throws AuthorizationException {
    ReqContext caller = ReqContext.context();
    if (authorizer == null && !caller.isImpersonating()) {
      return;
    }
    String plainCall = call.replace("WithOpts", "");
    String subject = String.valueOf(firstArgument);
    Optional<Map<String, Object>> conf;
    if (BY_NAME.contains(plainCall)) {
      conf = nimbus.confByName(subject);
    } else if (BY_ID.contains(plainCall)) {
      conf = nimbus.confById(subject);
    } else {
      boolean isSubmit = plainCall.equals("submitTopology");
      conf = Optional.of(isSubmit ? Map.of(Config.TOPOLOGY_NAME, subject) : Map.of());
    }
    if (conf.isEmpty()) {
      throw new NoSuchTopology(subject);
    }
    Optional<String> objection = objectionTo(operationOf(plainCall), conf.get());
    if (objection.isPresent()) {
      throw denial(objection.get());
    }
  }

  /** Whether the caller may read the errors of the topology that has this config. */
  boolean showsErrorsOf(Map<String, Object> conf) {
    return objectionTo("getTopologyInfo", conf).isEmpty();
  }

  private Optional<String> objectionTo(String operation, Map<String, Object> conf) {
    ReqContext caller = ReqContext.context();
    Map<String, Object> topologyConf = new HashMap<>(conf);
    if (caller.isImpersonating()
        && (impersonation == null || !impersonation.permit(caller, operation, topologyConf))) {
      return Optional.of(caller.realPrincipal() + " may not act as " + caller.principal());
    }
    if (authorizer != null && !authorizer.permit(caller, operation, topologyConf)) {
      return Optional.of(caller.principal() + " is not authorized for " + operation);
    }
    return Optional.empty();
  }

  /** The server and Flink would read or write there with their own rights, and not the caller's. */
  void checkSavepointPath(@Nullable String path) throws AuthorizationException {
    ReqContext caller = ReqContext.context();
    if (path != null
        && authorizer != null
        && !nimbus.keepsStateAt(path)
        && !authorizer.permit(caller, ANY_SAVEPOINT_PATH, new HashMap<>())) {
      throw denial(
          "%s is not authorized for %s. Name a path in the cluster's folder for checkpoints, or in its execution.checkpointing.savepoint-dir."
              .formatted(caller.principal(), ANY_SAVEPOINT_PATH));
    }
  }

  /**
   * Fails the call at once, so that it cannot act unauthorized on a topology that appears just
   * after the check.
   */
  static final class NoSuchTopology extends RuntimeException {
    NoSuchTopology(String nameOrId) {
      super(nameOrId + " is not alive");
    }
  }

  /** Storm's authorizers know no blob calls. Whoever may upload may make them, within the ACLs. */
  private static String operationOf(String call) {
    if (UPLOADS.contains(call) || call.contains("Blob") || call.equals("createStateInZookeeper")) {
      return "fileUpload";
    }
    return call.equals("getTopologyInfoByName") ? "getTopologyInfo" : call;
  }

  private static AuthorizationException denial(String message) {
    LoggerFactory.getLogger(Authorization.class).info("Denied: {}", message);
    return new WrappedAuthorizationException(message);
  }

  static @Nullable IAuthorizer load(Map<String, Object> conf, String key) {
    if (conf.get(key) == null) {
      return null;
    }
    try {
      String name = conf.get(key).toString();
      IAuthorizer loaded = StormCommon.mkAuthorizationHandler(name, withGroupsEnforced(name, conf));
      if (loaded == null) {
        throw new IllegalArgumentException("it names no class");
      }
      return loaded;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new RefusedException("Cannot set up " + key + ": " + e, e);
    }
  }

  /**
   * Storm 2.8.3's authorizer lets everyone in while {@code nimbus.users} is empty, whatever {@code
   * nimbus.groups} says. So it gets a user that no one can be.
   */
  private static Map<String, Object> withGroupsEnforced(String authorizer, Map<String, Object> conf)
      throws ClassNotFoundException {
    boolean listsOnlyGroups =
        ObjectReader.getStrings(conf.get(Config.NIMBUS_USERS)).isEmpty()
            && !ObjectReader.getStrings(conf.get(Config.NIMBUS_GROUPS)).isEmpty();
    return listsOnlyGroups && SimpleACLAuthorizer.class.isAssignableFrom(Class.forName(authorizer))
        ? Utils.merge(conf, Map.of(Config.NIMBUS_USERS, List.of(Utils.uuid())))
        : conf;
  }
}
