package dev.gale.artifacts;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ArtifactResolver;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.repository.Proxy;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.artifact.JavaScopes;
import org.eclipse.aether.util.repository.AuthenticationBuilder;

/** Reads the flags of {@code storm jar}. No refusal quotes a URL, which may hold a password. */
final class Notation {
  private static final String ANY = "*";

  private Notation() {}

  static Dependency dependency(String text) {
    String[] parts = text.split("\\^", -1);
    try {
      List<Exclusion> exclusions = Arrays.stream(parts).skip(1).map(Notation::exclusion).toList();
      return new Dependency(new DefaultArtifact(parts[0]), JavaScopes.COMPILE, false, exclusions);
    } catch (IllegalArgumentException e) {
      throw new RefusedException(
          "--artifacts %s: expected group:artifact:version, then ^group:artifact for each exclusion."
              .formatted(text),
          e);
    }
  }

  static RemoteRepository repository(String text) {
    String[] nameAndUrl = text.split("\\^", 2);
    if (nameAndUrl.length < 2 || nameAndUrl[0].isBlank() || !nameAndUrl[1].contains(":/")) {
      throw new RefusedException("--artifactRepositories: write each as name^url.");
    }
    return new RemoteRepository.Builder(nameAndUrl[0], "default", nameAndUrl[1]).build();
  }

  static Proxy proxy(ArtifactResolver.Proxy given) {
    URI url = proxyUrl(given.url());
    AuthenticationBuilder login = new AuthenticationBuilder();
    if (!given.username().isEmpty()) {
      login.addUsername(given.username()).addPassword(given.password());
    }
    return new Proxy(url.getScheme(), url.getHost(), url.getPort(), login.build());
  }

  private static URI proxyUrl(String text) {
    String expected = "--proxyUrl: expected http://host:port.";
    try {
      URI url = new URI(text);
      if (url.getHost() == null || url.getPort() < 0) {
        throw new RefusedException(expected);
      }
      return url;
    } catch (URISyntaxException e) {
      throw new RefusedException(expected);
    }
  }

  /** As group:artifact, then optionally classifier and extension. */
  private static Exclusion exclusion(String text) {
    String[] parts = text.split(":", -1);
    if (parts.length < 2 || parts.length > 4) {
      throw new IllegalArgumentException(text);
    }
    return new Exclusion(
        parts[0], parts[1], parts.length > 2 ? parts[2] : ANY, parts.length > 3 ? parts[3] : ANY);
  }
}
