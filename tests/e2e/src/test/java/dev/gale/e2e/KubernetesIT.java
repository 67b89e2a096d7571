package dev.gale.e2e;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.e2e.kubelet.Kubelet;
import dev.gale.kubernetes.MockKubernetes;
import dev.gale.kubernetes.Permissions;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One topology's life in pods that a stand-in runs. What they print is in target/pods. */
class KubernetesIT {
  @TempDir Path dir;
  @AutoClose private S3Server s3;
  private final MockKubernetes kubernetes = new MockKubernetes();
  private final KubernetesClient api = kubernetes.client();
  private Kubelet kubelet;
  private Inbox queue;
  private Shell gale;

  @BeforeEach
  void start() throws IOException {
    s3 = new S3Server(dir);
    queue = new Inbox(dir.resolve("queue"));
    kubelet =
        new Kubelet(
            kubernetes, dir.resolve("node"), S3Server.PLUGINS.resolve("s3/flink-s3-fs-hadoop.jar"));
    StringBuilder yaml = new StringBuilder("gale.target: kubernetes\n");
    yaml.append("gale.storage.dir: " + S3Server.BUCKET + "/gale\ngale.flink.options:\n");
    flinkOptions().forEach((key, value) -> yaml.append("  %s: '%s'\n".formatted(key, value)));
    Files.writeString(dir.resolve("storm.yaml"), yaml);
    gale =
        new Shell(
            dir,
            Map.of(
                "STORM_CONF_DIR", dir.toString(),
                "FLINK_PLUGINS_DIR", S3Server.PLUGINS.toString(),
                "AWS_EC2_METADATA_DISABLED", "true"));
    s3.createBucket();
  }

  private Map<String, String> flinkOptions() throws IOException {
    Path template =
        Files.writeString(
            dir.resolve("pod.yaml"),
            """
            apiVersion: v1
            kind: Pod
            spec:
              containers:
                - name: flink-main-container
                  volumeMounts: [{name: queue, mountPath: /queue}]
              volumes: [{name: queue, hostPath: {path: "%s"}}]
            """
                .formatted(queue.folder()));
    Path account = MockKubernetes.writeKubeconfig(dir, kubernetes.port(), MockKubernetes.CLIENT);
    Map<String, String> options = new HashMap<>(s3.flinkOptions());
    options.put("kubernetes.config.file", account.toString());
    options.put("kubernetes.namespace", MockKubernetes.NAMESPACE);
    options.put("kubernetes.jobmanager.service-account", "gale-jobmanager");
    options.put("kubernetes.taskmanager.service-account", "gale-taskmanager");
    options.put("kubernetes.pod-template-file.taskmanager", template.toString());
    // The rest only shortens the test.
    options.put(
        "env.java.opts.all",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote");
    options.put("heartbeat.interval", "1 s");
    options.put("high-availability.kubernetes.leader-election.lease-duration", "8 s");
    options.put("high-availability.kubernetes.leader-election.renew-deadline", "8 s");
    options.put("high-availability.kubernetes.leader-election.retry-period", "1 s");
    return options;
  }

  @AfterEach
  void stop() throws Exception {
    try (kubernetes;
        Kubelet pods = kubelet) {
      pods.check();
    }
  }

  @Test
  void topologyKeepsEveryAckedUpdateThroughTheLossOfEachPod() throws Exception {
    gale.ok("jar", Gale.FIXTURES, "com.acme.FileQueue");
    queue.sendAndAwaitAcks(patiently());
    assertThat(bucket()).containsPattern("gale/checkpoints/[^<]*/chk-\\d+/_metadata");
    Pod jobManager = pods("jobmanager").get(0);
    List<Pod> workers = pods("taskmanager");
    assertThat(workers).hasSize(2).allSatisfy(KubernetesIT::assertRoomBeyondTheRequest);
    assertThat(askRest(jobManager, /* withKey= */ true)).startsWith("HTTP/1.1 200");
    assertThatThrownBy(() -> askRest(jobManager, /* withKey= */ false))
        .isInstanceOf(IOException.class);

    loseWithTuplesUnderWay(workers.get(0));
    List<Pod> replacement = new ArrayList<>(pods("taskmanager"));
    replacement.remove(workers.get(1));
    assertThat(replacement).hasSize(1);

    loseWithTuplesUnderWay(jobManager, workers.get(1));
    assertThat(pods("taskmanager")).as("a new JobManager keeps workers").containsAll(replacement);

    gale.ok("kill", "queue", "-w", 0);
    patiently().until(() -> kubelet.runningPods().isEmpty());
    assertNothingIsLeft();
    Permissions permissions = kubernetes.permissions();
    assertThat(permissions.neededBy(MockKubernetes.CLIENT))
        .isSubsetOf(permissions.grantedTo(MockKubernetes.CLIENT));
    for (String account : List.of("gale-jobmanager", "gale-taskmanager")) {
      assertThat(permissions.neededBy(account))
          .as(account)
          .containsExactlyElementsOf(permissions.grantedTo(account));
    }
  }

  private void loseWithTuplesUnderWay(Pod... pods) throws IOException {
    queue.send();
    kubelet.lose(List.of(pods));
    queue.sendAndAwaitAcks(patiently());
  }

  private ConditionFactory patiently() {
    return await().atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS)).failFast(kubelet::check);
  }

  private List<Pod> pods(String component) {
    return api.pods().withLabel("component", component).list().getItems();
  }

  private static void assertRoomBeyondTheRequest(Pod worker) {
    ResourceRequirements resources = worker.getSpec().getContainers().get(0).getResources();
    assertThat(resources.getLimits()).containsEntry("cpu", new Quantity("64.0"));
    assertThat(Quantity.getAmountInBytes(resources.getLimits().get("memory")).longValue())
        .isEqualTo(
            2 * Quantity.getAmountInBytes(resources.getRequests().get("memory")).longValue());
  }

  /** Returns the answer, or throws if there is none. */
  private String askRest(Pod jobManager, boolean withKey)
      throws IOException, GeneralSecurityException {
    char[] password = "unguarded".toCharArray();
    String key = api.secrets().list().getItems().get(0).getData().get("key.p12");
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(new ByteArrayInputStream(Base64.getDecoder().decode(key)), password);
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(withKey ? keys.getKeyManagers() : null, trust.getTrustManagers(), null);
    try (Socket rest = tls.getSocketFactory().createSocket()) {
      rest.connect(new InetSocketAddress(jobManager.getStatus().getPodIP(), 8081));
      rest.setSoTimeout(Gale.DEADLINE_SECONDS * 1000);
      rest.getOutputStream().write("GET /config HTTP/1.1\r\nHost: pod\r\n\r\n".getBytes(US_ASCII));
      byte[] start = new byte["HTTP/1.1 200".length()];
      new DataInputStream(rest.getInputStream()).readFully(start);
      return new String(start, US_ASCII);
    }
  }

  private String bucket() throws IOException {
    URI listing = URI.create(s3.flinkOptions().get("s3.endpoint") + "/bucket");
    try (InputStream keys = listing.toURL().openStream()) {
      return new String(keys.readAllBytes(), US_ASCII);
    }
  }

  private void assertNothingIsLeft() throws IOException {
    assertThat(api.apps().deployments().list().getItems()).isEmpty();
    assertThat(api.configMaps().list().getItems()).isEmpty();
    assertThat(api.secrets().list().getItems()).isEmpty();
    assertThat(bucket()).doesNotContainPattern("gale/jobs/\\w");
  }
}
