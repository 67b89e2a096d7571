package dev.gale.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.PodBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kubernetes.kubeclient.FlinkKubeClientFactory;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.KubernetesClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunnelTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final MockKubernetes kubernetes = new MockKubernetes();
  private final List<String> refusals = new CopyOnWriteArrayList<>();
  private ServerSocket inPod;
  private KubernetesClient api;
  private Tunnel tunnel;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    inPod = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    inPod.setSoTimeout((int) PATIENCE.toMillis());
    var pod =
        new PodBuilder()
            .withNewMetadata()
            .withName("first")
            .endMetadata()
            .withNewStatus()
            .withPodIP(inPod.getInetAddress().getHostAddress())
            .endStatus();
    kubernetes.client().resource(pod.build()).create();
    Path account = MockKubernetes.writeKubeconfig(folder, kubernetes.port(), MockKubernetes.CLIENT);
    api =
        FlinkKubeClientFactory.getInstance()
            .createFabric8ioKubernetesClient(
                Configuration.fromMap(
                    Map.of(
                        "kubernetes.config.file",
                        account.toString(),
                        "kubernetes.namespace",
                        MockKubernetes.NAMESPACE)));
    tunnel = Tunnel.open(api.pods().withName("first"), inPod.getLocalPort(), refusals::add);
  }

  @AfterEach
  void close() throws IOException {
    tunnel.close();
    api.close();
    kubernetes.close();
    inPod.close();
  }

  @Test
  void keepsNothingOfACallThatHasEnded() throws IOException {
    for (int call = 0; call < 5; call++) {
      try (Socket near = connect()) {
        near.getOutputStream().write(call);
        try (Socket far = accept()) {
          assertThat(tunnel.openCalls()).isPositive();
          far.getOutputStream().write(far.getInputStream().read() + 1);
        }
        assertThat(near.getInputStream().readAllBytes()).containsExactly(call + 1);
      }
    }

    await().atMost(PATIENCE).until(() -> tunnel.openCalls() == 0);
    assertThat(refusals).isEmpty();
  }

  @Test
  void callerThatGivesUpEndsTheForward() throws IOException {
    Socket near = connect();
    try (Socket far = accept()) {
      near.close();
      assertThat(far.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void closingEndsTheCallsThatAreUnderWay() throws IOException {
    try (Socket near = connect();
        Socket far = accept()) {
      tunnel.close();
      assertThat(near.getInputStream().read()).isEqualTo(-1);
      assertThat(far.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void refusalIsKnownByTheTimeTheCallFails() throws IOException {
    kubernetes.permissions().revoke(MockKubernetes.CLIENT, "get /pods/portforward");
    try (Socket near = connect()) {
      assertThat(near.getInputStream().read()).isEqualTo(-1);
    }
    assertThat(refusals).singleElement().asString().contains("HTTP 403", "pods/portforward");
  }

  private Socket connect() throws IOException {
    Socket near = new Socket(tunnel.address().getAddress(), tunnel.address().getPort());
    near.setSoTimeout((int) PATIENCE.toMillis());
    return near;
  }

  private Socket accept() throws IOException {
    Socket far = inPod.accept();
    far.setSoTimeout((int) PATIENCE.toMillis());
    return far;
  }
}
