package dev.gale.web.rest;

import dev.gale.bridge.RefusedException;
import dev.gale.web.http.Fields;
import dev.gale.web.http.RequestAuthorizer;
import io.javalin.http.Context;
import java.util.Objects;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The parts of an answer that depend on who asks, and how. */
record Caller(Context request) {
  @Nullable String user() {
    return RequestAuthorizer.principalOf(request).orElse(null);
  }

  String window() {
    return Objects.requireNonNullElse(request.queryParam("window"), StormFormat.ALL_TIME);
  }

  /** Storm's manual says 1, and its code wants true. */
  boolean wantsSystem() {
    return switch (Objects.requireNonNullElse(request.queryParam("sys"), "")) {
      case "1", "true" -> true;
      case "0", "false", "" -> false;
      default -> throw new RefusedException("sys must be 1, 0, true or false.");
    };
  }

  /** The dashboard takes the place of the log viewer. */
  Fields logViewer() {
    return new Fields()
        .with("logviewerPort", request.req().getServerPort())
        .with("logviewerScheme", request.scheme());
  }

  String logLink(String topologyId) {
    String segment = Utils.urlEncodeUtf8(topologyId).replace("+", "%20");
    return RequestAuthorizer.originOf(request) + "/#/topology/" + segment + "/logs";
  }
}
