package dev.gale.server;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.JarLinker;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.nimbus.admission.StateRequest;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.HealthCall;
import dev.gale.nimbus.jars.SentJar;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.WrappedInvalidTopologyException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What differs when a call comes over the network: it is authorized, jars are really uploaded, and
 * each failure is put so that it reaches the client.
 *
 * @param linker null if topologies run on this JVM's classes, whatever jar they come with
 */
record RemoteCalls(
    GaleNimbus nimbus,
    Authorization authorization,
    AuditLog audit,
    JarInbox inbox,
    @Nullable JarLinker linker,
    Supplier<NimbusSummary> leader)
    implements InvocationHandler {
  /** The calls that change something. Their first argument names it. */
  private static final Pattern ACTION =
      Pattern.compile(
          "(submit|kill)Topology(WithOpts)?|(de)?activate|rebalance|debug|setLogConfig|uploadNewCredentials"
              + "|begin(Create|Update)Blob|deleteBlob|setBlobMeta");

  Nimbus.Iface asNimbus() {
    return (Nimbus.Iface)
        Proxy.newProxyInstance(
            Nimbus.class.getClassLoader(), new Class<?>[] {Nimbus.Iface.class}, this);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method call, Object @Nullable [] given)
      throws TException {
    Object[] arguments = given == null ? new Object[0] : given;
    Object subject = arguments.length == 0 ? null : arguments[0];
    Optional<AuditLog.Action> action = Optional.empty();
    try {
      action = actionIn(call.getName(), subject);
      authorize(call.getName(), subject);
      action.ifPresent(audit::allowed);
      return answer(call, arguments);
    } catch (TException | ReflectiveOperationException | RuntimeException e) {
      Throwable cause = causeOf(e);
      if (cause instanceof AuthorizationException denial) {
        action.ifPresent(it -> audit.denied(it, denial));
      } else {
        action.ifPresent(it -> audit.failed(it, cause));
      }
      throw readable(call, cause);
    }
  }

  private static Throwable causeOf(Exception failure) {
    if (failure instanceof Authorization.NoSuchTopology) {
      return new WrappedNotAliveException(failure.getMessage());
    }
    return failure instanceof InvocationTargetException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  private static Optional<AuditLog.Action> actionIn(String call, @Nullable Object subject) {
    if (ACTION.matcher(call).matches()) {
      return Optional.of(byCaller(call.replace("WithOpts", ""), String.valueOf(subject)));
    }
    return ownCallIn(call, subject)
        .filter(
            own ->
                own.kind() == GaleCall.Kind.SAVEPOINT
                    || own.kind() == GaleCall.Kind.RESIZE
                    || own.kind() == GaleCall.Kind.KILL_WITH_SAVEPOINT)
        .map(
            own ->
                byCaller(
                    own.kind() == GaleCall.Kind.SAVEPOINT ? "savepoint" : own.kind().authorizedAs,
                    own.topology()));
  }

  private static AuditLog.Action byCaller(String name, String subject) {
    ReqContext caller = ReqContext.context();
    String user = caller.principal() == null ? null : caller.principal().getName();
    if (caller.isImpersonating()) {
      user = caller.realPrincipal().getName() + " as " + user;
    }
    InetAddress from = caller.remoteAddress();
    return new AuditLog.Action(
        "nimbus", user, from == null ? "" : from.getHostAddress(), name, subject);
  }

  private static Optional<GaleCall> ownCallIn(String call, @Nullable Object subject) {
    return call.equals("getTopologyConf") ? GaleCall.in(subject) : Optional.empty();
  }

  private void authorize(String call, @Nullable Object subject) throws AuthorizationException {
    Optional<GaleCall> own = ownCallIn(call, subject);
    if (own.isPresent()) {
      authorization.check(own.get().kind().authorizedAs, own.get().topology());
      authorization.checkSavepointPath(own.get().directory());
    } else {
      authorization.check(call, subject);
    }
  }

  private @Nullable Object answer(Method call, Object[] arguments)
      throws TException, ReflectiveOperationException {
    Optional<GaleCall> own = ownCallIn(call.getName(), arguments.length == 0 ? null : arguments[0]);
    if (own.isPresent() && own.get().kind() == GaleCall.Kind.HEALTH) {
      return GaleCall.reply(
          HealthCall.answer(nimbus.health(), own.get().topology(), authorization::showsErrorsOf));
    }
    switch (call.getName()) {
      case "getLeader" -> {
        return leader.get();
      }
      case "getClusterInfo" -> {
        return new SummaryForAllClients(nimbus.getTopologySummaries(), leader.get());
      }
      case "beginFileUpload" -> {
        return inbox.begin();
      }
      case "uploadChunk" -> inbox.append((String) arguments[0], (ByteBuffer) arguments[1]);
      case "finishFileUpload" -> inbox.finish((String) arguments[0]);
      case "submitTopology", "submitTopologyWithOpts" -> submit(arguments);
      default -> {
        return call.invoke(nimbus, arguments);
      }
    }
    return null;
  }

  private void submit(Object[] arguments) throws TException {
    String name = (String) arguments[0];
    StormTopology topology = (StormTopology) arguments[3];
    SubmitOptions options =
        arguments.length > 4 && arguments[4] instanceof SubmitOptions given
            ? given
            : new SubmitOptions(TopologyInitialStatus.ACTIVE);
    ClientSubmission sent;
    SentJar jar;
    try {
      if (topology == null) {
        throw new RefusedException("The call holds no topology.");
      }
      sent = ClientSubmission.of((String) arguments[2], topology);
      jar =
          linker == null
              ? null
              : new SentJar(inbox.jarAt(String.valueOf(arguments[1])), sent.client(), linker);
    } catch (RefusedException e) {
      throw new WrappedInvalidTopologyException(
          "Cannot run topology '" + name + "'. " + e.getMessage());
    }
    StateRequest state = StateRequest.in(Map.of(), (String) arguments[2]);
    authorization.checkSavepointPath(state.savepoint());
    if (state.upgrades() != null) {
      authorization.check("killTopology", name);
    }
    nimbus.submit(name, jar, sent.jsonConf(), sent.topology(), options);
    if (jar != null) {
      inbox.hasServed(String.valueOf(arguments[1]));
    }
  }

  /** For an exception that the call does not declare, Thrift sends only "Internal error". */
  private static TException readable(Method call, Throwable failure) {
    if (failure instanceof TException thrift
        && List.of(call.getExceptionTypes()).stream()
            .anyMatch(declared -> declared != TException.class && declared.isInstance(failure))) {
      return thrift;
    }
    boolean isWorded =
        failure instanceof RefusedException
            || failure instanceof ClusterException
            || failure instanceof UnsupportedOperationException
            || failure instanceof TException;
    if (!isWorded || failure instanceof ClusterException) {
      LoggerFactory.getLogger(RemoteCalls.class).warn("{} failed", call.getName(), failure);
    }
    return new TApplicationException(
        TApplicationException.INTERNAL_ERROR,
        isWorded ? failure.getMessage() : call.getName() + " failed in Gale's server: " + failure);
  }
}
