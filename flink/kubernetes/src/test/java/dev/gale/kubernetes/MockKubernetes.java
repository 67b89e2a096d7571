package dev.gale.kubernetes;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;

/**
 * An API server on loopback that stores what it is sent. It runs no pod and collects no garbage.
 */
final class MockKubernetes implements AutoCloseable {
  static final String NAMESPACE = "streams";

  private final KubernetesMockServer server =
      new KubernetesMockServer(
          new Context(),
          new MockWebServer(),
          new HashMap<>(),
          new KubernetesCrudDispatcher(),
          false);
  private final KubernetesClient client;

  MockKubernetes() {
    server.init(InetAddress.getLoopbackAddress(), 0);
    client = server.createClient().inNamespace(NAMESPACE);
  }

  KubernetesClient client() {
    return client;
  }

  int port() {
    return server.getPort();
  }

  static Path writeKubeconfig(Path folder, int port) throws IOException {
    return Files.writeString(
        folder.resolve("kubeconfig-" + port),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: mock, cluster: {server: "http://127.0.0.1:%d"}}]
        users: [{name: tester, user: {token: none}}]
        contexts: [{name: mock, context: {cluster: mock, user: tester}}]
        current-context: mock
        """
            .formatted(port));
  }

  @Override
  public void close() {
    client.close();
    server.destroy();
  }
}
