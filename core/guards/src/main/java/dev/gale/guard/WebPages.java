package dev.gale.guard;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps other sites' pages away from an HTTP port, which the user's browser reaches for them. */
public final class WebPages {
  /** With any port, so that a tunnel works. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");

  /** Those of one request. */
  public interface Headers {
    @Nullable String get(String name);
  }

  private WebPages() {}

  /**
   * Why a request must be turned away, if it must.
   *
   * @param mustNameLoopback a site can point its own name at loopback, and would then count as the
   *     same origin
   */
  public static Optional<String> refusal(String path, Headers headers, boolean mustNameLoopback) {
    String host = headers.get("Host");
    if (mustNameLoopback && host != null && !LOOPBACK.matcher(host).matches()) {
      return Optional.of("Address this server as localhost or 127.0.0.1.");
    }
    boolean isOwn =
        isAbsentOr(headers.get("Origin"), "http://" + host, "https://" + host)
            && isAbsentOr(headers.get("Sec-Fetch-Site"), "same-origin", "none");
    // A dashboard's page holds no data, so a link from elsewhere may open it. A frame may not.
    boolean isLink = path.equals("/") && isAbsentOr(headers.get("Sec-Fetch-Dest"), "document");
    return isOwn || isLink
        ? Optional.empty()
        : Optional.of("Pages of another origin may not use this server.");
  }

  private static boolean isAbsentOr(@Nullable String header, String... allowed) {
    return header == null || Stream.of(allowed).anyMatch(header::equalsIgnoreCase);
  }
}
