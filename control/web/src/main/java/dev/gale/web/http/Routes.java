package dev.gale.web.http;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.secrets.Secrets;
import dev.gale.server.UiApp;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The only way to add a request that reaches the cluster, so that none bypasses the authorizer.
 * Each names the {@code call} of Nimbus that it is authorized as, and a topology by {@code {id}}.
 */
public final class Routes {
  /** Storm finds its files through the context class loader. */
  public static final ClassLoader STORM_SIDE = UiApp.class.getClassLoader();

  /** Gives what is sent as JSON, or bytes whose content type it has set. */
  public interface Answer {
    Object to(Context request) throws Exception;
  }

  private final RoutesConfig routes;
  private final RequestAuthorizer authorizer;

  public Routes(RoutesConfig routes, RequestAuthorizer authorizer) {
    this.routes = routes;
    this.authorizer = authorizer;
    routes.before(authorizer::screen);
    routes.exception(
        HttpResponseException.class,
        (e, request) -> fail(request, HttpStatus.forStatus(e.getStatus()), e.getMessage()));
    routes.exception(Exception.class, Routes::explain);
  }

  public void read(String path, String call, Answer answer) {
    routes.get(path, guarded(RequestAuthorizer.Access.READ, call, answer));
  }

  public void act(String path, String call, Answer answer) {
    routes.post(path, guarded(RequestAuthorizer.Access.ACT, call, answer));
  }

  /** For the holder of the token alone. */
  public void actAsOwner(String path, Answer answer) {
    routes.post(path, guarded(RequestAuthorizer.Access.OWNER_ONLY, "submitTopology", answer));
  }

  private Handler guarded(RequestAuthorizer.Access access, String call, Answer answer) {
    return request -> {
      ClassLoader before = Thread.currentThread().getContextClassLoader();
      Thread.currentThread().setContextClassLoader(STORM_SIDE);
      try {
        authorizer.admit(request, access, call);
        send(request, answer.to(request));
      } finally {
        Thread.currentThread().setContextClassLoader(before);
      }
    };
  }

  private static void send(Context request, Object body) {
    if (body instanceof byte[] bytes) {
      request.result(bytes);
    } else {
      request.contentType("application/json;charset=utf-8").result(JSONValue.toJSONString(body));
    }
  }

  private static void explain(Exception failure, Context request) {
    if (failure instanceof NotAliveException absent) {
      fail(request, HttpStatus.NOT_FOUND, absent.get_msg());
    } else if (failure instanceof AuthorizationException denied) {
      fail(request, HttpStatus.FORBIDDEN, denied.get_msg());
    } else if (failure instanceof InvalidTopologyException invalid) {
      fail(request, HttpStatus.BAD_REQUEST, invalid.get_msg());
    } else if (failure instanceof RefusedException) {
      fail(request, HttpStatus.BAD_REQUEST, failure.getMessage());
    } else if (failure instanceof ClusterException) {
      fail(request, HttpStatus.SERVICE_UNAVAILABLE, failure.getMessage());
    } else {
      LoggerFactory.getLogger(Routes.class).warn("{} failed", request.path(), failure);
      fail(request, HttpStatus.INTERNAL_SERVER_ERROR, failure);
    }
  }

  private static void fail(Context request, HttpStatus status, @Nullable Object why) {
    send(
        request.status(status),
        new Fields()
            .with("error", status.getCode() + " " + status.getMessage())
            .with("errorMessage", Secrets.UNKNOWN.hideIn(String.valueOf(why))));
  }
}
