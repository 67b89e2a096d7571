package dev.gale.e2e;

import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.UiApp;
import dev.gale.server.UiPermissions;
import dev.gale.server.UiPort;
import dev.gale.server.UiToken;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A server's UI in this JVM, in front of a cluster that takes topologies and runs nothing. */
final class StagedUi implements AutoCloseable {
  final GaleNimbus nimbus;
  final UiPort port;

  StagedUi(Path tokenFile, Map<String, Object> settings) throws IOException {
    FakeCluster cluster = new FakeCluster();
    port = UiPort.ofServer(settings, new UiToken(tokenFile)).orElseThrow();
    nimbus = cluster.newNimbus();
    UiApp.Backend backend =
        new UiApp.Backend(
            nimbus, cluster, nimbus::getLeader, settings, new UiPermissions(settings, nimbus));
    port.serve(
        Gale.CHECKOUT.resolve("control/web/target/gale-web.jar"),
        CompletableFuture.completedFuture(backend));
  }

  @Override
  public void close() {
    port.close();
    nimbus.close();
  }
}
