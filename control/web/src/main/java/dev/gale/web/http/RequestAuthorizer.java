package dev.gale.web.http;

import dev.gale.config.SignOn;
import dev.gale.guard.WebPages;
import dev.gale.server.AuditLog;
import dev.gale.server.UiApp;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Decides who may read and who may act. */
public final class RequestAuthorizer {
  private static final String SIGNED_ON = "gale.signed.on";
  private static final String ACTIONS = "ui.actions.enabled";
  private static final String BEARER = "Bearer ";

  private final UiApp.Endpoint endpoint;
  private final UiApp.Backend backend;
  private final @Nullable SignOnTokens signOn;

  public RequestAuthorizer(UiApp.Endpoint endpoint, UiApp.Backend backend) {
    this.endpoint = endpoint;
    this.backend = backend;
    // An embedded run shares its storm.yaml with the server, but has no authorizer and no proxy.
    signOn =
        backend.permissions().letsAnyoneRead()
            ? null
            : SignOn.in(backend.settings()).map(SignOnTokens::new).orElse(null);
  }

  /** What a request does. */
  enum Access {
    READ,
    /** Spans topologies, so an authorizer has no one topology to decide by. */
    READ_ALL,
    /** Shows what the owner's own programs have printed. */
    READ_AS_OWNER,
    ACT,
    /** Runs code as the server's user, which no authorizer can allow anyone else. */
    ACT_AS_OWNER;

    boolean isAction() {
      return this == ACT || this == ACT_AS_OWNER;
    }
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
        WebPages.refusal(
            request.path(), request::header, !endpoint.needsCertificate() && signOn == null);
    if (refusal.isPresent()) {
      throw new ForbiddenResponse(refusal.get());
    }
  }

  /** {@code call} is the method of Nimbus that Storm's authorizers know the request as. */
  void admit(Context request, Access access, String call) throws IOException, TException {
    if (access.isAction() && Boolean.FALSE.equals(backend.settings().get(ACTIONS))) {
      throw new ForbiddenResponse(ACTIONS + " is false, so this server only shows.");
    }
    if (hasToken(request)) {
      return;
    }
    if (signOn != null) {
      signOn.principalOf(request).ifPresent(name -> request.attribute(SIGNED_ON, name));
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

  /** For a request that has been admitted. It decides by a topology's config. */
  Predicate<Map<String, Object>> showsErrorsTo(Context request) throws IOException {
    if (hasToken(request) || backend.permissions().letsAnyoneRead()) {
      return conf -> true;
    }
    InetAddress from = addressOf(request);
    String principal = principalOf(request).orElseThrow();
    return conf -> backend.permissions().showsErrorsOf(from, principal, conf);
  }

  /** For the audit log, once {@link #admit} has run. */
  AuditLog.Action describe(Context request, String call) throws IOException {
    return new AuditLog.Action(
        "web",
        hasToken(request) ? "ui-token" : principalOf(request).orElse(null),
        request.req().getRemoteAddr(),
        call,
        request.path());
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

  /** Who has signed on, or else the subject of the caller's certificate, which TLS has checked. */
  public static Optional<String> principalOf(Context request) {
    if (request.req().getAttribute(SIGNED_ON) instanceof String name) {
      return Optional.of(name);
    }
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
