package dev.gale.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpsExchange;
import dev.gale.drpc.DrpcService;
import dev.gale.guard.WebPages;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** Answers {@code GET /drpc/FUNCTION[/ARGS]} and {@code POST /drpc/FUNCTION}. */
record DrpcWebCalls(DrpcService drpc, int maxBodyBytes) implements HttpHandler {
  private static final Pattern PATH = Pattern.compile("/drpc/([^/]+)(?:/([^/]+))?/?");
  private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([^\\s\";]+)");

  private record Reply(int status, String type, String body) {
    static Reply error(int status, String error, String message) {
      String json = JSONValue.toJSONString(Map.of("error", error, "errorMessage", message));
      return new Reply(status, "application/json", json);
    }
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(exchange);
      byte[] body =
          exchange.getRequestMethod().equals("HEAD") ? new byte[0] : reply.body().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      // A result may repeat the caller's text, which no browser is to take for a page.
      exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    String rawPath = Objects.toString(exchange.getRequestURI().getRawPath(), "");
    // Plain HTTP is always on loopback.
    Optional<String> refusal =
        WebPages.refusal(
            rawPath, exchange.getRequestHeaders()::getFirst, !(exchange instanceof HttpsExchange));
    if (refusal.isPresent()) {
      return Reply.error(403, "Forbidden", refusal.get());
    }
    Matcher path = PATH.matcher(rawPath);
    if (!path.matches()) {
      return Reply.error(
          404, "Not Found", "Use /drpc/FUNCTION or /drpc/FUNCTION/ARGS, with %2F for a slash.");
    }
    String function = decode(path.group(1));
    String inPath = path.group(2);
    String method = exchange.getRequestMethod();
    if (method.equals("GET")) {
      return call(exchange, function, inPath == null ? "" : decode(inPath));
    }
    if (!method.equals("POST") || inPath != null) {
      exchange.getResponseHeaders().set("Allow", inPath == null ? "GET, POST" : "GET");
      return Reply.error(
          405, "Method Not Allowed", "Use GET, or POST /drpc/FUNCTION with the argument as body.");
    }
    byte[] body = exchange.getRequestBody().readNBytes(maxBodyBytes);
    if (exchange.getRequestBody().read() >= 0) {
      return Reply.error(413, "Content Too Large", "The body is over drpc.max_buffer_size.");
    }
    Charset charset;
    try {
      charset = charsetOf(exchange);
    } catch (IllegalArgumentException unknown) {
      return Reply.error(415, "Unsupported Media Type", "The charset is unknown. Use UTF-8.");
    }
    return call(exchange, function, new String(body, charset));
  }

  private Reply call(HttpExchange exchange, String function, String args) {
    Listener.noteCaller(exchange.getRemoteAddress().getAddress(), principalOf(exchange));
    try {
      return new Reply(200, "text/plain; charset=utf-8", drpc.execute(function, args));
    } catch (AuthorizationException denied) {
      return Reply.error(401, "401 Unauthorized", denied.get_msg());
    } catch (DRPCExecutionException failed) {
      var type = Objects.requireNonNullElse(failed.get_type(), DRPCExceptionType.INTERNAL_ERROR);
      return Reply.error(statusOf(type), type.name(), String.valueOf(failed.get_msg()));
    }
  }

  private static int statusOf(DRPCExceptionType type) {
    return switch (type) {
      case FAILED_REQUEST -> 400;
      case INTERNAL_ERROR -> 500;
      case SERVER_SHUTDOWN -> 503;
      case SERVER_TIMEOUT -> 504;
    };
  }

  /** In a path, a plus is a plus. */
  private static String decode(String segment) {
    return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
  }

  private static Charset charsetOf(HttpExchange exchange) {
    Matcher named =
        CHARSET.matcher(String.valueOf(exchange.getRequestHeaders().getFirst("Content-Type")));
    return named.find() ? Charset.forName(named.group(1)) : UTF_8;
  }

  private static @Nullable String principalOf(HttpExchange exchange) {
    try {
      return exchange instanceof HttpsExchange secure
          ? secure.getSSLSession().getPeerPrincipal().toString()
          : null;
    } catch (SSLPeerUnverifiedException noCertificate) {
      return null;
    }
  }
}
