package dev.gale.e2e;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.UiApp;
import dev.gale.server.UiPermissions;
import dev.gale.server.UiPort;
import dev.gale.server.UiToken;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.storm.utils.Utils;

/** A server's UI in this JVM, in front of a cluster that takes topologies and runs nothing. */
final class StagedUi implements AutoCloseable {
  private static final Set<String> JOB_MANAGERS_CALLS = Set.of("jobs", "machines");

  final GaleNimbus nimbus;
  UiPort port;

  private final FakeCluster fake = new FakeCluster();
  private final Cluster cluster;
  private final UiToken token;
  private final Map<String, Object> settings;
  private volatile CompletableFuture<Void> thaw = CompletableFuture.completedFuture(null);

  StagedUi(Path tokenFile, Map<String, Object> settings) throws IOException {
    this.settings = settings;
    token = new UiToken(tokenFile);
    cluster =
        (Cluster)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Cluster.class},
                (proxy, method, args) -> call(method, args));
    nimbus = new GaleNimbus(cluster, ClassPath.INHERITED, Utils.readDefaultConfig(), Map.of());
    port = serve();
  }

  private Object call(Method method, Object[] args) throws Throwable {
    if (JOB_MANAGERS_CALLS.contains(method.getName())) {
      thaw.join();
    }
    try {
      return method.invoke(fake, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private UiPort serve() throws IOException {
    UiPort bound = UiPort.ofServer(settings, token).orElseThrow();
    UiApp.Backend backend =
        new UiApp.Backend(
            nimbus, cluster, nimbus::getLeader, settings, new UiPermissions(settings, nimbus));
    bound.serve(
        Gale.CHECKOUT.resolve("control/web/target/gale-web.jar"),
        CompletableFuture.completedFuture(backend));
    return bound;
  }

  String token() throws IOException {
    return Files.readString(token.file()).strip();
  }

  /** Until the result is closed. */
  AutoCloseable freezeJobManager() {
    thaw = new CompletableFuture<>();
    return () -> thaw.complete(null);
  }

  /** Until the result is closed, which starts another with the same settings. */
  AutoCloseable stopServer() {
    port.close();
    return () -> port = serve();
  }

  @Override
  public void close() {
    port.close();
    nimbus.close();
  }
}
