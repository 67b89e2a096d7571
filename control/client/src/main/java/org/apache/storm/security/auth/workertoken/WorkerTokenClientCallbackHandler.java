package org.apache.storm.security.auth.workertoken;

import java.util.Base64;
import java.util.Optional;
import org.apache.storm.generated.WorkerToken;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.ThriftConnectionType;
import org.apache.storm.security.auth.sasl.SimpleSaslClientCallbackHandler;
import org.jspecify.annotations.Nullable;

/**
 * Every login by password or Kerberos first looks for a worker's token here. Storm 2.8.3's own
 * class does that with {@code Subject.getSubject}, which throws since Java 24.
 */
public class WorkerTokenClientCallbackHandler extends SimpleSaslClientCallbackHandler {
  private static final Base64.Encoder TEXT = Base64.getEncoder();

  public WorkerTokenClientCallbackHandler(WorkerToken token) {
    super(TEXT.encodeToString(token.get_info()), TEXT.encodeToString(token.get_signature()));
  }

  public static @Nullable WorkerToken findWorkerTokenInSubject(ThriftConnectionType connection) {
    return Optional.ofNullable(ReqContext.currentSubject())
        .filter(subject -> connection.getWtType() != null)
        .map(subject -> ClientAuthUtils.findWorkerToken(subject, connection.getWtType()))
        .orElse(null);
  }
}
