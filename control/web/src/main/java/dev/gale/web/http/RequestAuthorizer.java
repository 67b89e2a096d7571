package dev.gale.web.http;

import dev.gale.guard.WebPages;
import dev.gale.server.UiApp;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Decides who may read and who may act. */
public record RequestAuthorizer(UiApp.Endpoint endpoint, UiApp.Backend backend) {
  private static final String ACTIONS = "ui.actions.enabled";
  private static final String BEARER = "Bearer ";

  /** What a request does. */
  enum Access {
    READ,
    /** Spans topologies, so an authorizer has no one topology to decide by. */
    READ_ALL,
    /** Shows what the owner's own programs have printed. */
    READ_AS_OWNER,
    ACT,
    /** Runs code as the server's user, which no authorizer can allow anyone else. */
    ACT_AS_OWNER
  }

  /** Comes before every request, and keeps other sites' pages out. */
  void screen(Context request) {
    request
        .header(
            "Content-Security-Policy",
            "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cache-Control", "no-store");
    Optional<String> refusal =
        WebPages.refusal(request.path(), request::header, !endpoint.needsCertificate());
    if (refusal.isPresent()) {
      throw new ForbiddenResponse(refusal.get());
    }
  }

  /** {@code call} is the method of Nimbus that Storm's authorizers know the request as. */
  void admit(Context request, Access access, String call) throws IOException, TException {
    boolean isAction = access == Access.ACT || access == Access.ACT_AS_OWNER;
    if (isAction && Boolean.FALSE.equals(backend.settings().get(ACTIONS))) {
      throw new ForbiddenResponse(ACTIONS + " is false, so this server only shows.");
    }
    if (hasToken(request)) {
      return;
    }
    Optional<String> principal = principalOf(request);
    if (principal.isPresent() && (access == Access.READ || access == Access.ACT)) {
      backend
          .permissions()
          .check(addressOf(request), principal.get(), call, request.pathParamMap().get("id"));
    } else if ((access != Access.READ && access != Access.READ_ALL)
        || !backend.permissions().letsAnyoneRead()) {
      request.header("WWW-Authenticate", "Bearer");
      throw new UnauthorizedResponse(
          "This needs the token in %s on the server, as 'Authorization: Bearer TOKEN'."
              .formatted(endpoint.token().file()),
          Map.of("tokenFile", endpoint.token().file().toString()));
    }
  }

  /** For a request that has been admitted. */
  void admitSavepointPath(Context request, @Nullable String path) throws IOException, TException {
    if (!hasToken(request)) {
      String principal = principalOf(request).orElseThrow();
      backend.permissions().checkSavepointPath(addressOf(request), principal, path);
    }
  }

  private boolean hasToken(Context request) throws IOException {
    String offered = request.header("Authorization");
    return offered != null
        && offered.startsWith(BEARER)
        && endpoint.token().accepts(offered.substring(BEARER.length()));
  }

  private static InetAddress addressOf(Context request) throws IOException {
    return InetAddress.getByName(request.req().getRemoteAddr());
  }

  /** The subject of the caller's certificate, which TLS has checked. */
  public static Optional<String> principalOf(Context request) {
    return request.req().getAttribute("jakarta.servlet.request.X509Certificate")
                instanceof X509Certificate[] chain
            && chain.length > 0
        ? Optional.of(chain[0].getSubjectX500Principal().getName())
        : Optional.empty();
  }

  /** This server, as the caller has addressed it. */
  public static String originOf(Context request) {
    return request.scheme() + "://" + request.header("Host");
  }
}
