package dev.gale.web.http;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import io.javalin.http.HttpStatus;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.NotAliveException;
import org.slf4j.LoggerFactory;

/** What a caller is told of an exception. */
public record Failure(HttpStatus status, String message) {
  /** One that nobody expected is logged as a failure of {@code work}. */
  public static Failure of(Throwable failure, String work) {
    if (failure instanceof NotAliveException absent) {
      return new Failure(HttpStatus.NOT_FOUND, absent.get_msg());
    } else if (failure instanceof AuthorizationException denied) {
      return new Failure(HttpStatus.FORBIDDEN, denied.get_msg());
    } else if (failure instanceof InvalidTopologyException invalid) {
      return new Failure(HttpStatus.BAD_REQUEST, invalid.get_msg());
    } else if (failure instanceof RefusedException) {
      return new Failure(HttpStatus.BAD_REQUEST, String.valueOf(failure.getMessage()));
    } else if (failure instanceof ClusterException) {
      return new Failure(HttpStatus.SERVICE_UNAVAILABLE, String.valueOf(failure.getMessage()));
    }
    LoggerFactory.getLogger(Failure.class).warn("{} failed", work, failure);
    return new Failure(HttpStatus.INTERNAL_SERVER_ERROR, failure.toString());
  }
}
