package dev.gale.artifacts;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.ArtifactResolver;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;
import org.eclipse.aether.util.artifact.JavaScopes;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;

/** Resolves with the mirrors, servers, proxies and repositories of the user's settings.xml. */
public final class MavenResolver implements ArtifactResolver {

  @Override
  public List<Path> resolve(Request request, Consumer<String> progress) {
    CollectRequest graph = new CollectRequest();
    request.artifacts().stream().map(Notation::dependency).forEach(graph::addDependency);
    try (Context maven = open(request, progress)) {
      var session = new DefaultRepositorySystemSession(maven.repositorySystemSession());
      // A POM that cannot be read would otherwise mean a jar without its dependencies.
      session.setArtifactDescriptorPolicy(new SimpleArtifactDescriptorPolicy(true, false));
      graph.setRepositories(maven.remoteRepositories());
      if (request.proxy() != null) {
        var proxy = Notation.proxy(request.proxy());
        session.setProxySelector(repository -> proxy);
        graph.setRepositories(
            maven.remoteRepositories().stream()
                .map(repository -> new RemoteRepository.Builder(repository).setProxy(proxy).build())
                .toList());
      }
      var atRunTime = DependencyFilterUtils.classpathFilter(JavaScopes.RUNTIME);
      return maven
          .repositorySystem()
          .resolveDependencies(session, new DependencyRequest(graph, atRunTime))
          .getArtifactResults()
          .stream()
          .map(result -> result.getArtifact().getFile().toPath())
          .filter(file -> !file.toString().endsWith(".pom"))
          .toList();
    } catch (DependencyResolutionException e) {
      throw refusal(e);
    }
  }

  private static Context open(Request request, Consumer<String> progress) {
    ContextOverrides overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .withLocalRepositoryOverride(request.localRepository())
            .repositories(request.repositories().stream().map(Notation::repository).toList())
            .addRepositoriesOp(ContextOverrides.AddRepositoriesOp.PREPEND)
            .transferListener(new Downloads(progress))
            .build();
    try {
      return new StandaloneStaticRuntime().create(overrides);
    } catch (RuntimeException e) {
      // Its message may quote the file, passwords and all.
      throw new RefusedException(
          "Cannot use your Maven settings. 'mvn help:effective-settings' shows what is wrong.");
    }
  }

  /** Without the cause, whose text may hold a URL with a password. */
  private static RefusedException refusal(Exception error) {
    Throwable cause = error;
    while (cause.getCause() != null && cause.getCause().getClass().getName().contains("aether")) {
      cause = cause.getCause();
    }
    String reason = String.valueOf(cause.getMessage()).replaceAll("://[^/\\s]*@", "://");
    return new RefusedException("Cannot fetch --artifacts: " + reason);
  }

  private static final class Downloads extends AbstractTransferListener {
    private final Consumer<String> progress;

    Downloads(Consumer<String> progress) {
      this.progress = progress;
    }

    @Override
    public void transferStarted(TransferEvent event) {
      String path = event.getResource().getResourceName();
      if (path.endsWith(".jar")) {
        progress.accept("Downloading " + path.substring(path.lastIndexOf('/') + 1));
      }
    }
  }
}
