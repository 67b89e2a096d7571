package dev.gale.config;

import dev.gale.bridge.RefusedException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a server verifies the JSON Web Token that a single-sign-on proxy adds to each request.
 *
 * @param keys the provider's public keys, as a JWK set
 * @param principal the name that Storm's authorizer gets, with claims in braces
 */
public record SignOn(URI keys, String issuer, String audience, String header, String principal) {
  private static final String KEYS = "gale.sso.jwks";
  private static final String ISSUER = "gale.sso.issuer";
  private static final String AUDIENCE = "gale.sso.audience";
  private static final String HEADER = "gale.sso.header";
  private static final String PRINCIPAL = "gale.sso.principal";
  private static final Pattern CLAIM = Pattern.compile("\\{([^{}]+)}");

  static final List<String> SETTINGS = List.of(KEYS, ISSUER, AUDIENCE, HEADER, PRINCIPAL);

  /** Empty if none of its settings is given. */
  public static Optional<SignOn> in(Map<String, Object> settings) {
    if (SETTINGS.stream().allMatch(key -> settings.get(key) == null)) {
      return Optional.empty();
    }
    List<String> missing =
        Stream.of(KEYS, ISSUER, AUDIENCE, "nimbus.authorizer")
            .filter(key -> settings.get(key) == null)
            .toList();
    if (!missing.isEmpty()) {
      throw new RefusedException("Single sign-on needs " + String.join(", ", missing) + " too.");
    }
    String principal = Objects.toString(settings.get(PRINCIPAL), "{sub}");
    if (!CLAIM.matcher(principal).find()) {
      throw new RefusedException(
          PRINCIPAL
              + " must name a claim in braces, as in 'CN={email}', or all would be one user.");
    }
    return Optional.of(
        new SignOn(
            location(String.valueOf(settings.get(KEYS))),
            String.valueOf(settings.get(ISSUER)),
            String.valueOf(settings.get(AUDIENCE)),
            Objects.toString(settings.get(HEADER), "Authorization"),
            principal));
  }

  /** Whoever can change the keys on their way can sign on as anyone. */
  private static URI location(String text) {
    try {
      if (text.startsWith("/") && Files.isReadable(Path.of(text))) {
        return Path.of(text).toUri();
      }
      URI address = new URI(text);
      if ("https".equals(address.getScheme()) && address.getHost() != null) {
        return address;
      }
    } catch (URISyntaxException malformed) {
      // Reported below.
    }
    throw new RefusedException(
        "%s is '%s', but must be an https URL or the absolute path of a file that can be read."
            .formatted(KEYS, text));
  }

  /** Throws if the token lacks a claim that the name needs. */
  public String principalOf(Map<String, Object> claims) {
    return CLAIM
        .matcher(principal)
        .replaceAll(
            claim -> {
              if (claims.get(claim.group(1)) instanceof String value && !value.isBlank()) {
                return Matcher.quoteReplacement(value);
              }
              throw new RefusedException("It has no claim '" + claim.group(1) + "'.");
            });
  }
}
