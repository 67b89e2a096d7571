package dev.gale.kubernetes;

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
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
    assertThat(api.services().list().getItems())
        .isNotEmpty()
        .allMatch(service -> !"NodePort".equals(service.getSpec().getType()))
        .allMatch(service -> !"LoadBalancer".equals(service.getSpec().getType()));

    Configuration flink = optionsInPods();
    assertThat(flink.get(TaskManagerOptions.TASK_HEAP_MEMORY)).isEqualTo(MemorySize.parse("500m"));
    assertThat(flink.toMap())
        .containsEntry("taskmanager.numberOfTaskSlots", "1")
        .containsEntry("kubernetes.taskmanager.cpu.amount", "0.5")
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
    options.put("kubernetes.config.file", MockKubernetes.writeKubeconfig(folder, port).toString());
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
    // Kubernetes deletes what has lost its owner.
    assertThat(
            Stream.of(api.services().list(), api.configMaps().list())
                .flatMap(list -> list.getItems().stream()))
        .allMatch(resource -> !resource.getMetadata().getOwnerReferences().isEmpty());
  }
}
