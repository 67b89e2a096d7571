package dev.gale.kubernetes;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An API server on loopback that stores what it is sent. It checks {@link Permissions}, forwards
 * ports, and deletes what a deleted Deployment owned. It runs no pod, and validates nothing.
 */
public final class MockKubernetes implements AutoCloseable {
  public static final String NAMESPACE = "streams";
  public static final String CLIENT = "gale-client";

  /** The token of {@link #client}, which may do everything. Any other is an account's name. */
  private static final String ADMIN = "secret";

  private static final Pattern FORWARD = Pattern.compile("(.*)/portforward\\?ports=(\\d+)");

  private final Permissions permissions = new Permissions();
  private final KubernetesMockServer server =
      new KubernetesMockServer(
          new Context(), new MockWebServer(), new HashMap<>(), new Requests(), false);
  private final KubernetesClient client;

  public MockKubernetes() {
    server.init(InetAddress.getLoopbackAddress(), 0);
    client = server.createClient().inNamespace(NAMESPACE);
  }

  public KubernetesClient client() {
    return client;
  }

  public Permissions permissions() {
    return permissions;
  }

  public int port() {
    return server.getPort();
  }

  public static Path writeKubeconfig(Path folder, int port, String account) throws IOException {
    return Files.writeString(
        folder.resolve("kubeconfig-" + port),
        """
        apiVersion: v1
        kind: Config
        clusters: [{name: mock, cluster: {server: "http://127.0.0.1:%d"}}]
        users: [{name: tester, user: {token: %s}}]
        contexts: [{name: mock, context: {cluster: mock, user: tester}}]
        current-context: mock
        """
            .formatted(port, account));
  }

  @Override
  public void close() {
    client.close();
    server.destroy();
  }

  private final class Requests extends KubernetesCrudDispatcher {
    private final KubernetesSerialization json = new KubernetesSerialization();

    @Override
    public MockResponse dispatch(RecordedRequest request) {
      String account = String.valueOf(request.getHeader("Authorization")).replace("Bearer ", "");
      if (!account.equals(ADMIN) && !permissions.allow(account, request)) {
        return new MockResponse().setResponseCode(HttpURLConnection.HTTP_FORBIDDEN);
      }
      Matcher forward = FORWARD.matcher(request.getPath());
      if (forward.matches()) {
        return forward(handleGet(forward.group(1)), Integer.parseInt(forward.group(2)));
      }
      MockResponse response = super.dispatch(request);
      if (request.getMethod().equals("DELETE")
          && request.getPath().contains("/deployments/")
          && response.code() == HttpURLConnection.HTTP_OK) {
        deleteOwnedBy(bodyOf(response, Deployment.class).getMetadata().getUid());
      }
      return response;
    }

    private MockResponse forward(MockResponse pod, int port) {
      if (pod.code() != HttpURLConnection.HTTP_OK) {
        return pod;
      }
      String address = bodyOf(pod, Pod.class).getStatus().getPodIP();
      return new MockResponse()
          .withWebSocketUpgrade(new ForwardedPort(new InetSocketAddress(address, port)));
    }

    private void deleteOwnedBy(String uid) {
      for (String kind : List.of("pods", "services", "configmaps", "secrets")) {
        String path = "/api/v1/namespaces/" + NAMESPACE + "/" + kind;
        bodyOf(handleGet(path), GenericKubernetesResourceList.class).getItems().stream()
            .filter(object -> object.hasOwnerReferenceFor(uid))
            .forEach(object -> handleDelete(path + "/" + object.getMetadata().getName()));
      }
    }

    private <T> T bodyOf(MockResponse response, Class<T> type) {
      return json.unmarshal(
          new String(response.getBody().getBytes(), StandardCharsets.UTF_8), type);
    }
  }
}
