package dev.gale.cli.command;

import dev.gale.bridge.client.ArtifactResolver;
import dev.gale.cli.launcher.Extension;
import dev.gale.cli.launcher.Logging;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import picocli.CommandLine.Option;

/** {@code --artifacts} and the flags that serve it. As on Storm, an empty value means none. */
final class ArtifactOptions {

  @Option(
      names = "--artifacts",
      split = ",",
      paramLabel = "G:A:V[^G:A]",
      description = "Maven artifacts to load, with what they depend on. ^ excludes.")
  List<String> artifacts = new ArrayList<>();

  @Option(
      names = "--artifactRepositories",
      split = ",",
      paramLabel = "NAME^URL",
      description = "Repositories on top of those in your Maven settings.")
  List<String> repositories = new ArrayList<>();

  @Option(
      names = "--mavenLocalRepositoryDirectory",
      paramLabel = "DIR",
      description = "Where artifacts are kept. Default: as for Maven.")
  String localRepository = "";

  @Option(names = "--proxyUrl", paramLabel = "URL", description = "A proxy for repositories.")
  String proxyUrl = "";

  @Option(names = "--proxyUsername", paramLabel = "NAME", description = "Its user.")
  String proxyUsername = "";

  @Option(names = "--proxyPassword", paramLabel = "TEXT", description = "Its password.")
  String proxyPassword = "";

  /** The jars, fetched if need be. Logging must have started. */
  List<Path> resolve() throws IOException {
    return given(artifacts).isEmpty() ? List.of() : resolve(given(artifacts));
  }

  /** The same for other artifacts, from the same repositories. */
  List<Path> resolve(List<String> wanted) throws IOException {
    ArtifactResolver.Request request =
        new ArtifactResolver.Request(
            wanted,
            given(repositories),
            localRepository.isEmpty() ? null : Path.of(localRepository),
            proxyUrl.isEmpty()
                ? null
                : new ArtifactResolver.Proxy(proxyUrl, proxyUsername, proxyPassword));
    List<URL> jars = new ArrayList<>();
    for (Path jar : Extension.ARTIFACTS.jars()) {
      jars.add(jar.toUri().toURL());
    }
    try (URLClassLoader maven = new URLClassLoader(jars.toArray(URL[]::new))) {
      ArtifactResolver resolver =
          ServiceLoader.load(ArtifactResolver.class, maven).iterator().next();
      return resolver.resolve(request, line -> Logging.console().info("{}", line));
    }
  }

  private static List<String> given(List<String> values) {
    return values.stream().map(String::strip).filter(value -> !value.isEmpty()).toList();
  }
}
