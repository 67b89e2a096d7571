package dev.gale.web.http;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.gale.bridge.RefusedException;
import dev.gale.config.SignOn;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import java.net.MalformedURLException;
import java.text.ParseException;
import java.util.Optional;
import java.util.Set;

/** Tells who a single-sign-on proxy vouches for. Thread-safe. */
final class SignOnTokens {
  private static final int KEYS_TIMEOUT_MILLIS = 5000;
  private static final int MAX_KEYS_BYTES = 1 << 20;

  private final SignOn settings;
  private final DefaultJWTProcessor<SecurityContext> verifier = new DefaultJWTProcessor<>();

  SignOnTokens(SignOn settings) {
    this.settings = settings;
    try {
      var retriever =
          new DefaultResourceRetriever(KEYS_TIMEOUT_MILLIS, KEYS_TIMEOUT_MILLIS, MAX_KEYS_BYTES);
      // The last keys serve while the provider is away. A token with a new key fetches them again.
      var keys =
          JWKSourceBuilder.<SecurityContext>create(settings.keys().toURL(), retriever)
              .refreshAheadCache(false)
              .outageTolerant(true)
              .build();
      verifier.setJWSKeySelector(
          new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys));
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
    verifier.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    verifier.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            settings.audience(),
            new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
            Set.of("exp")));
  }

  /** Empty if the request has no token. One that is not valid is refused. */
  Optional<String> principalOf(Context request) {
    String offered = request.header(settings.header());
    if (offered == null) {
      return Optional.empty();
    }
    try {
      JWTClaimsSet claims = verifier.process(offered.replaceFirst("(?i)^Bearer +", ""), null);
      return Optional.of(settings.principalOf(claims.getClaims()));
    } catch (ParseException | BadJOSEException | JOSEException | RefusedException e) {
      throw new ForbiddenResponse("The sign-on token is refused. " + e.getMessage());
    }
  }
}
