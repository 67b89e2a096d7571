package dev.gale.kubernetes;

import static dev.gale.kubernetes.MockKubernetes.CLIENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.flink.Target;
import dev.gale.flink.ship.JobJar;
import dev.gale.flink.task.WorkerOptions;
import dev.gale.process.parent.TaskManagerSetup.Place;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KubernetesTargetTest {
  private static final WorkerSetup SETUP =
      new WorkerSetup(
          500,
          32,
          0.5,
          List.of("-Dgreeting=a b"),
          Map.of("TOKEN", "hush"),
          WorkerSetup.Jvm.DEFAULT);

  @TempDir Path folder;
  private final MockKubernetes kubernetes = new MockKubernetes();
  private final KubernetesClient api = kubernetes.client();
  private final Map<String, String> options = new HashMap<>();
  private final List<Cluster> clusters = new ArrayList<>();
  private final ExecutorService submitters = Executors.newCachedThreadPool();
  private final List<String> progress = new CopyOnWriteArrayList<>();
  private Path storage;

  @BeforeEach
  void pointAtTheMock() throws IOException {
    storage = folder.resolve("shared volume");
    Path template = Files.writeString(folder.resolve("pod.yaml"), "apiVersion: v1\nkind: Pod\n");
    options.put("kubernetes.pod-template-file.default", template.toString());
    options.put("kubernetes.namespace", MockKubernetes.NAMESPACE);
    options.put("gale.kubernetes.generate-key", "false"); // It takes a second or two.
    useApiServerAt(kubernetes.port());
  }

  @AfterEach
  void stop() throws InterruptedException {
    submitters.shutdownNow();
    assertThat(submitters.awaitTermination(60, SECONDS)).isTrue();
    clusters.forEach(Cluster::close);
    kubernetes.close();
  }

  @Test
  void submitsADeploymentThatIsSizedByTheTopology() throws IOException {
    options.put("kubernetes.jobmanager.labels", "team:search");
    Deployment deployment = submit("Word_Count.v2").deployment();

    assertThat(deployment.getMetadata().getName()).matches("gale-word-count-v2-[0-9a-f]{8}");
    assertThat(deployment.getMetadata().getLabels())
        .containsEntry("gale-topology", "word-count-v2")
        .containsEntry("team", "search");
    Container jobManager = deployment.getSpec().getTemplate().getSpec().getContainers().get(0);
    assertThat(jobManager.getImage()).matches("flink:2\\.\\d+\\.\\d+-java17");
    assertThat(jobManager.getResources().getRequests()).containsEntry("cpu", new Quantity("0.1"));
    assertThat(jobManager.getResources().getLimits()).containsEntry("cpu", new Quantity("64.0"));
    assertThat(deployment.getSpec().getTemplate().getSpec().getTolerations())
        .map(it -> it.getKey() + " " + it.getEffect() + " " + it.getTolerationSeconds())
        .containsExactly(
            "node.kubernetes.io/not-ready NoExecute 10",
            "node.kubernetes.io/unreachable NoExecute 10");
    assertThat(api.services().list().getItems())
        .isNotEmpty()
        .allMatch(service -> !"NodePort".equals(service.getSpec().getType()))
        .allMatch(service -> !"LoadBalancer".equals(service.getSpec().getType()));

    Configuration flink = optionsInPods();
    assertThat(flink.get(TaskManagerOptions.TASK_HEAP_MEMORY)).isEqualTo(MemorySize.parse("500m"));
    assertThat(flink.toMap())
        .containsEntry("taskmanager.numberOfTaskSlots", "1")
        .containsEntry("kubernetes.taskmanager.cpu.amount", "0.5")
        .containsEntry("high-availability.type", "kubernetes")
        .containsEntry("web.access-control-allow-origin", "none")
        .containsEntry("web.submit.enable", "false");
    assertThat(Path.of(URI.create(flink.get(PipelineOptions.JARS).get(0))))
        .startsWith(storage)
        .isNotEmptyFile();
  }

  @Test
  void jvmOptionsAndEnvironmentTravelInTheJobJarAndInNoKubernetesObject() throws IOException {
    Deployment deployment = submit("words").deployment();

    Configuration flink = optionsInPods();
    Path jobJar = Path.of(URI.create(flink.get(PipelineOptions.JARS).get(0)));
    assertThat(JobJar.launchIn(jobJar).orElseThrow().deployment().setup()).isEqualTo(SETUP);
    assertThat(flink.get(WorkerOptions.PLACE)).isEqualTo(Place.POD);
    assertThat(deployment + " " + api.configMaps().list().getItems())
        .contains("config.yaml")
        .doesNotContain("hush", "greeting");
    assertThat(api.secrets().list().getItems()).isEmpty();
  }

  @Test
  void podsDemandAKeyThatOnlyTheStorageAndTheirSecretHold() throws IOException {
    options.remove("gale.kubernetes.generate-key");
    Deployment deployment = submit("words").deployment();

    Secret secret = api.secrets().list().getItems().get(0);
    String launch = deployment.getMetadata().getLabels().get("gale-launch");
    assertThat(storage.resolve("jobs/" + launch + "/key.p12"))
        .hasBinaryContent(Base64.getDecoder().decode(secret.getData().get("key.p12")));
    Configuration flink = optionsInPods();
    String mount =
        flink.get(KubernetesConfigOptions.KUBERNETES_SECRETS).get(secret.getMetadata().getName());
    assertThat(flink.toMap())
        .containsEntry("security.ssl.internal.enabled", "true")
        .containsEntry("security.ssl.internal.truststore", mount + "/key.p12")
        .containsEntry("security.ssl.rest.truststore", mount + "/key.p12")
        .containsEntry("security.ssl.rest.authentication-enabled", "true");
    assertThat(commandOf(deployment)).contains("'-Dsecurity.ssl.rest.enabled=true'");
  }

  @Test
  void optionWhoseKeyStartsAnothersIsNotLost() throws IOException {
    options.put("s3.endpoint", "http://it's.local");
    options.put("s3.endpoint.region", "north");
    options.put("kubernetes.jobmanager.entrypoint.args", "-Down=1");
    Deployment deployment = submit("words").deployment();

    assertThat(optionsInPods().toMap()).containsEntry("s3.endpoint.region", "north");
    assertThat(commandOf(deployment)).endsWith(" '-Ds3.endpoint=http://it'\\''s.local' -Down=1");
  }

  private static String commandOf(Deployment deployment) {
    return String.join(
        " ", deployment.getSpec().getTemplate().getSpec().getContainers().get(0).getArgs());
  }

  @Test
  void clientAsksTheLeaderAndNeedsJustWhatItsRoleGrants() throws Exception {
    options.remove("gale.kubernetes.generate-key");
    try (ServerSocket leader = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      leader.setSoTimeout(60_000);
      options.put("rest.port", String.valueOf(leader.getLocalPort()));
      options.put("kubernetes.jobmanager.replicas", "2");
      Deployment deployment = submit("words").deployment();
      electLeader(deployment.getMetadata().getName(), "127.0.0.1");
      runJobManager(deployment, "standby", "127.0.0.2");
      runJobManager(deployment, "with-the-lead", "127.0.0.1");

      try (Socket call = leader.accept()) {
        assertThat(call.getInputStream().read()).as("the start of a TLS handshake").isEqualTo(22);
      }
    }
    connect(storage.toString()).jobs().get(0).cancel();

    assertNothingIsLeft();
    assertThat(kubernetes.permissions().neededBy(CLIENT))
        .containsExactlyElementsOf(kubernetes.permissions().grantedTo(CLIENT));
  }

  @Test
  void accountThatMayNotForwardAPortDeploysNothing() {
    kubernetes.permissions().revoke(CLIENT, "get /pods/portforward");

    assertThatThrownBy(() -> deploy(connect(storage.toString()), "words"))
        .hasMessageContainingAll("HTTP 403", "get and create on pods/portforward");

    assertNothingIsLeft();
    assertThat(kubernetes.permissions().neededBy(CLIENT))
        .noneMatch(it -> it.contains("create apps"));
  }

  @Test
  void refusedPortForwardIsNamedAndLeavesARunningTopologyAlone() {
    options.put("gale.start.blocked-timeout", "1h");
    Deployment deployment = submit("words").deployment();
    kubernetes.permissions().revoke(CLIENT, "get /pods/portforward");
    runJobManager(deployment, "first", "127.0.0.1");
    Job job = connect(storage.toString()).jobs().get(0);

    assertThatThrownBy(job::errors).hasMessageStartingWith("Kubernetes refuses the port forward");

    assertThat(api.apps().deployments().list().getItems()).hasSize(1);
  }

  @Test
  void jobOfAnEarlierDeploymentWithTheSameNameIsNotRecovered() {
    options.put("kubernetes.cluster-id", "again");
    electLeader("again", "127.0.0.1");

    submit("words");

    assertThat(api.configMaps().withName("again-cluster-config-map").get()).isNull();
  }

  @Test
  void networkPolicyCoversAndAdmitsEveryPod() throws IOException {
    Deployment deployment = submit("words").deployment();
    var policy =
        api.getKubernetesSerialization()
            .unmarshal(
                Files.readString(Permissions.MANIFESTS.resolve("network-policy.yaml")),
                NetworkPolicy.class)
            .getSpec();

    assertThat(policy.getIngress().get(0).getFrom().get(0).getPodSelector())
        .isEqualTo(policy.getPodSelector());
    String label = policy.getPodSelector().getMatchExpressions().get(0).getKey();
    assertThat(deployment.getSpec().getTemplate().getMetadata().getLabels()).containsKey(label);
    assertThat(optionsInPods().get(KubernetesConfigOptions.TASK_MANAGER_LABELS)).containsKey(label);
  }

  @Test
  void anotherClientListsTopologiesAndKillsOne() {
    submit("語".repeat(70));
    submit("語".repeat(71));
    Cluster other = connect(storage.toString());
    List<Job> jobs = other.jobs();
    assertThat(jobs).map(job -> job.deployment().name().length()).containsExactly(70, 71);
    assertThat(jobs.get(0).control()).asString().isEqualTo("active");

    jobs.get(0).cancel();

    assertThat(other.jobs()).map(job -> job.deployment().name().length()).containsExactly(71);
    assertThat(api.apps().deployments().list().getItems()).hasSize(1);
    assertThat(storage.resolve("jobs").toFile().list()).hasSize(1);
  }

  @Test
  void successorFromAnotherClientKeepsTheImageAndTls() throws IOException {
    options.put("kubernetes.container.image.ref", "acme/flink:7");
    options.put("security.ssl.internal.enabled", "true");
    submit("words");
    options.put("kubernetes.container.image.ref", "acme/default:1");
    options.remove("security.ssl.internal.enabled");
    Cluster other = connect(storage.toString());
    Job job = other.jobs().get(0);

    Map<String, String> kept = other.admitSuccessor(job, 3);
    job.cancel();
    Deployment successor =
        submit(() -> other.redeploy(job.deployment(), kept, getClass().getClassLoader()))
            .deployment();

    assertThat(successor.getSpec().getTemplate().getSpec().getContainers().get(0).getImage())
        .isEqualTo("acme/flink:7");
    assertThat(optionsInPods().toMap()).containsEntry("security.ssl.internal.enabled", "true");
  }

  static Stream<Arguments> podsThatNeverStart() {
    PodStatus noImage =
        new PodStatusBuilder()
            .addNewContainerStatus()
            .withNewState()
            .withNewWaiting("no such image", "ImagePullBackOff")
            .endState()
            .endContainerStatus()
            .build();
    PodStatus noRoom =
        new PodStatusBuilder()
            .addNewCondition()
            .withType("PodScheduled")
            .withStatus("False")
            .withReason("Unschedulable")
            .withMessage("3 Insufficient memory")
            .endCondition()
            .build();
    PodStatus crashing =
        new PodStatusBuilder()
            .addNewContainerStatus()
            .withNewLastState()
            .withNewTerminated()
            .withReason("OOMKilled")
            .withExitCode(137)
            .endTerminated()
            .endLastState()
            .endContainerStatus()
            .build();
    return Stream.of(
        Arguments.of("ImagePullBackOff: no such image", noImage),
        Arguments.of("Unschedulable: 3 Insufficient memory", noRoom),
        Arguments.of("OOMKilled, exit code 137", crashing));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("podsThatNeverStart")
  void removesASubmissionWhosePodNeverStarts(String reason, PodStatus status) {
    options.put("gale.start.blocked-timeout", "1ms");
    Submission submission = submit("words");
    Pod pod =
        new PodBuilder()
            .withMetadata(submission.deployment().getSpec().getTemplate().getMetadata())
            .editMetadata()
            .withName("first")
            .endMetadata()
            .withStatus(status)
            .build();
    api.pods().resource(pod).create();

    assertThatThrownBy(() -> submission.outcome().get(60, SECONDS))
        .cause()
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining("words did not start. The pod first reports " + reason);
    assertNothingIsLeft();
  }

  @Test
  void removesASubmissionThatGetsNoPod() {
    options.put("gale.start.timeout", "1ms");
    assertThatThrownBy(() -> deploy(connect(storage.toString()), "words"))
        .hasMessageContainingAll("It has no pod", "gale.start.timeout");
    assertNothingIsLeft();
  }

  @Test
  void leavesAloneTheDeploymentWhoseNameWasAskedFor() {
    options.put("kubernetes.cluster-id", "taken");
    submit("first");
    assertThatThrownBy(() -> deploy(connect(storage.toString()), "second"))
        .hasMessageContaining("taken already exists");
    assertThat(connect(storage.toString()).jobs())
        .map(job -> job.deployment().name())
        .containsExactly("first");
    assertThat(api.configMaps().withName("flink-config-taken").get()).isNotNull();
  }

  @Test
  void namesAnApiServerThatDoesNotAnswer() throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      useApiServerAt(deaf.getLocalPort());
      assertThatThrownBy(() -> connect(storage.toString()))
          .isInstanceOf(ClusterException.class)
          .hasMessageContainingAll("127.0.0.1:" + deaf.getLocalPort(), "Connection refused");
    }
  }

  @Test
  void refusesStorageThatPodsCannotReach() {
    assertThatThrownBy(() -> connect(null)).hasMessageContaining("needs gale.storage.dir");
    options.remove("kubernetes.pod-template-file.default");
    assertThatThrownBy(() -> connect(storage.toString()))
        .hasMessageContainingAll("gale.storage.dir", "pods cannot reach");
  }

  private void useApiServerAt(int port) throws IOException {
    options.put(
        "kubernetes.config.file", MockKubernetes.writeKubeconfig(folder, port, CLIENT).toString());
  }

  private Cluster connect(String storageRoot) {
    var settings =
        new Target.Settings(Map.copyOf(options), storageRoot, folder, folder, progress::add);
    Cluster cluster = new KubernetesTarget().connect(settings);
    clusters.add(cluster);
    return cluster;
  }

  private static Job deploy(Cluster cluster, String name) {
    byte[] control = "active".getBytes(UTF_8);
    return cluster.deploy(
        new dev.gale.bridge.Deployment(
            name + "-1", name, 2, List.of(), ClassPath.INHERITED, SETUP, new byte[0], control),
        KubernetesTargetTest.class.getClassLoader());
  }

  private record Submission(Future<Job> outcome, Deployment deployment) {}

  private Submission submit(String name) {
    Cluster cluster = connect(storage.toString());
    return submit(() -> deploy(cluster, name));
  }

  /** Returns once all is sent, while the submitter waits for pods. */
  private Submission submit(Callable<Job> deploy) {
    progress.clear();
    List<Deployment> earlier = api.apps().deployments().list().getItems();
    Future<Job> outcome = submitters.submit(deploy);
    await()
        .atMost(60, SECONDS)
        .failFast("The submission ended", () -> outcome.isDone() && outcome.get() != null)
        .until(() -> progress.stream().anyMatch(step -> step.contains(" is the Deployment ")));
    List<Deployment> added = new ArrayList<>(api.apps().deployments().list().getItems());
    added.removeAll(earlier);
    return new Submission(outcome, added.get(0));
  }

  private Configuration optionsInPods() throws IOException {
    Map<String, String> files =
        api.configMaps().list().getItems().stream()
            .filter(map -> map.getData().containsKey("config.yaml"))
            .findAny()
            .orElseThrow()
            .getData();
    assertThat(files).containsKey("log4j-console.properties");
    Files.writeString(folder.resolve("config.yaml"), files.get("config.yaml"));
    return GlobalConfiguration.loadConfiguration(folder.toString());
  }

  private void assertNothingIsLeft() {
    assertThat(api.apps().deployments().list().getItems()).isEmpty();
    assertThat(storage.resolve("jobs")).isEmptyDirectory();
    assertThat(api.services().list().getItems()).isEmpty();
    assertThat(api.configMaps().list().getItems()).isEmpty();
    assertThat(api.secrets().list().getItems()).isEmpty();
  }

  private void runJobManager(Deployment deployment, String name, String address) {
    Pod pod =
        new PodBuilder()
            .withMetadata(deployment.getSpec().getTemplate().getMetadata())
            .editMetadata()
            .withName(name)
            .withNamespace(MockKubernetes.NAMESPACE)
            .endMetadata()
            .withNewStatus()
            .withPhase("Running")
            .withPodIP(address)
            .endStatus()
            .build();
    pod.addOwnerReference(deployment);
    api.resource(pod).create();
  }

  /** As Flink's high availability writes it, with no owner. */
  private void electLeader(String clusterId, String address) {
    api.resource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(clusterId + "-cluster-config-map")
                .withLabels(Map.of("app", clusterId, "type", "flink-native-kubernetes"))
                .endMetadata()
                .addToData(
                    "org.apache.flink.k8s.leader.restserver",
                    "session,https://" + address + ":8081")
                .build())
        .create();
  }
}
