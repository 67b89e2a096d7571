package dev.gale.bridge.client;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches Maven artifacts. A service of an extension, as few runs need its libraries. */
public interface ArtifactResolver {

  /**
   * What to fetch, in the notation of {@code storm jar}.
   *
   * @param artifacts each as {@code group:artifact:version^excludedGroup:artifact}
   * @param repositories each as {@code name^url}, on top of those in the user's Maven settings
   */
  record Request(
      List<String> artifacts,
      List<String> repositories,
      @Nullable Path localRepository,
      @Nullable Proxy proxy) {}

  /** An HTTP proxy for every repository. */
  record Proxy(String url, String username, String password) {
    @Override
    public String toString() {
      return "Proxy"; // Any part may be secret.
    }
  }

  /**
   * The jars of the artifacts and of all that they need at run time.
   *
   * @throws dev.gale.bridge.RefusedException if one cannot be had
   */
  List<Path> resolve(Request request, Consumer<String> progress);
}
