package dev.gale.drpc;

import dev.gale.bridge.RefusedException;
import java.security.Principal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.generated.DistributedRPC;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.security.auth.IAuthorizer;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.authorizer.DRPCAuthorizerBase;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.apache.storm.utils.WrappedDRPCExecutionException;
import org.jspecify.annotations.Nullable;

/** Holds each caller until a topology has fetched its request and answered it. Thread-safe. */
public class DrpcService
    implements DistributedRPC.Iface, DistributedRPCInvocations.Iface, AutoCloseable {
  private static final String TIMEOUT = "drpc.request.timeout.secs";

  private record Call(
      String id, String function, String args, CompletableFuture<@Nullable String> answer) {}

  private final Duration timeout;
  private final @Nullable IAuthorizer authorizer;
  private final Map<String, Call> waitingById = new HashMap<>();
  private final Map<String, Set<Call>> unfetchedByFunction = new HashMap<>();

  /** Random, so that a late result from before a restart answers no one else's call. */
  private long lastId = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);

  private boolean isClosed;

  public DrpcService(Map<String, Object> conf, @Nullable IAuthorizer authorizer) {
    if (!(conf.get(TIMEOUT) instanceof Number seconds) || seconds.longValue() <= 0) {
      throw new RefusedException(TIMEOUT + " must be a positive number of seconds.");
    }
    timeout = Duration.ofSeconds(seconds.longValue());
    this.authorizer = authorizer;
  }

  @Override
  public String execute(String function, String args)
      throws DRPCExecutionException, AuthorizationException {
    authorize("execute", function);
    Call call = enqueue(function, args);
    try {
      String result = call.answer().get(timeout.toSeconds(), TimeUnit.SECONDS);
      if (result == null) {
        throw failure(DRPCExceptionType.INTERNAL_ERROR, "The topology's result was null");
      }
      return result;
    } catch (TimeoutException e) {
      throw failure(DRPCExceptionType.SERVER_TIMEOUT, "Timed Out");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof DRPCExecutionException failed ? failed : requestFailed();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(DRPCExceptionType.INTERNAL_ERROR, "Interrupted");
    } finally {
      forget(call);
    }
  }

  /** An empty id says that no request waits. */
  @Override
  public DRPCRequest fetchRequest(String function) throws AuthorizationException {
    authorize("fetchRequest", function);
    Call call = takeOldest(function);
    return call == null ? new DRPCRequest("", "") : new DRPCRequest(call.args(), call.id());
  }

  @Override
  public void result(String id, String result) throws AuthorizationException {
    Call call = find(id);
    if (call != null) {
      authorize("result", call.function());
      call.answer().complete(result);
    }
  }

  @Override
  public void failRequest(String id) throws AuthorizationException {
    failRequestV2(id, null);
  }

  @Override
  public void failRequestV2(String id, @Nullable DRPCExecutionException cause)
      throws AuthorizationException {
    Call call = find(id);
    if (call != null) {
      authorize("failRequest", call.function());
      call.answer().completeExceptionally(cause == null ? requestFailed() : cause);
    }
  }

  /** Fails the calls that wait, and all later ones. */
  @Override
  public synchronized void close() {
    isClosed = true;
    waitingById.values().forEach(call -> call.answer().completeExceptionally(shutDown()));
  }

  private synchronized Call enqueue(String function, String args) throws DRPCExecutionException {
    if (isClosed) {
      throw shutDown();
    }
    if (function == null || args == null) { // Thrift could not send such a request on.
      throw failure(DRPCExceptionType.FAILED_REQUEST, "The function or its argument is null");
    }
    Call call = new Call(Long.toString(++lastId), function, args, new CompletableFuture<>());
    waitingById.put(call.id(), call);
    unfetchedByFunction.computeIfAbsent(function, name -> new LinkedHashSet<>()).add(call);
    return call;
  }

  private synchronized @Nullable Call takeOldest(String function) {
    Iterator<Call> unfetched = unfetchedByFunction.getOrDefault(function, Set.of()).iterator();
    if (!unfetched.hasNext()) {
      return null;
    }
    Call call = unfetched.next();
    unfetched.remove();
    return call;
  }

  private synchronized @Nullable Call find(String id) {
    return waitingById.get(id);
  }

  /** Removes empty queues, since callers can make up any number of function names. */
  private synchronized void forget(Call call) {
    waitingById.remove(call.id());
    Set<Call> unfetched = unfetchedByFunction.get(call.function());
    if (unfetched != null) {
      unfetched.remove(call);
      unfetchedByFunction.remove(call.function(), Set.of());
    }
  }

  private void authorize(String operation, String function) throws AuthorizationException {
    if (authorizer == null) {
      return;
    }
    Map<String, Object> subject = new HashMap<>();
    subject.put(DRPCAuthorizerBase.FUNCTION_NAME, function);
    if (!authorizer.permit(ReqContext.context(), operation, subject)) {
      Principal caller = ReqContext.context().principal();
      throw new WrappedAuthorizationException(
          "%s is not authorized for %s on the DRPC function %s"
              .formatted(caller == null ? "An unknown caller" : caller, operation, function));
    }
  }

  // Clients may look for Storm's words.
  private static DRPCExecutionException requestFailed() {
    return failure(DRPCExceptionType.FAILED_REQUEST, "Request failed");
  }

  private static DRPCExecutionException shutDown() {
    return failure(DRPCExceptionType.SERVER_SHUTDOWN, "Server Shutting Down");
  }

  private static DRPCExecutionException failure(DRPCExceptionType type, String message) {
    DRPCExecutionException failure = new WrappedDRPCExecutionException(message);
    failure.set_type(type);
    return failure;
  }
}
