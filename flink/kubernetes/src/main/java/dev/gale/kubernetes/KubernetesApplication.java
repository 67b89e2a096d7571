package dev.gale.kubernetes;

import static dev.gale.kubernetes.KubernetesScheduler.LAUNCH_LABEL;

import dev.gale.application.Application;
import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import dev.gale.application.Failures;
import dev.gale.application.StartWatch;
import dev.gale.application.TopologyKey;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.flink.control.Launch;
import dev.gale.flink.ship.JobJar;
import dev.gale.guard.MaskedLogs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.client.deployment.application.ApplicationConfiguration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptionsInternal;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.kubernetes.KubernetesClusterClientFactory;
import org.apache.flink.kubernetes.KubernetesClusterDescriptor;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.Pod;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.apps.Deployment;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.KubernetesClient;
import org.apache.flink.kubernetes.utils.Constants;
import org.apache.flink.kubernetes.utils.KubernetesUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** One launch on Kubernetes. Its Deployment owns the rest, which so goes with it. */
final class KubernetesApplication implements Application {
  /** A little over the time that Kubernetes gives a pod to stop. */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(35);

  private final KubernetesScheduler scheduler;
  private final KubernetesClient api;
  private final Launch launch;
  private final String clusterId;
  private final TopologyKey key;
  private final AtomicReference<Tunnel> tunnel = new AtomicReference<>();
  private volatile @Nullable String refusal;

  KubernetesApplication(KubernetesScheduler scheduler, Launch launch) {
    this.scheduler = scheduler;
    this.launch = launch;
    api = scheduler.api();
    clusterId = KubernetesOptions.clusterId(launch);
    key = new TopologyKey(launch, scheduler.storage(), scheduler.settings().scratch());
  }

  @Override
  public void submit(Path jobJar, Path folder, StartWatch watch) throws IOException {
    String name = launch.deployment().name();
    Configuration options = KubernetesOptions.of(launch);
    var factory = new KubernetesClusterClientFactory();
    var sizes = factory.getClusterSpecification(options);
    requirePortForward();
    deleteConfigMapsOfNoDeployment();
    scheduler.settings().progress().accept("Uploading " + name + " to " + launch.storageRoot());
    options.set(PipelineOptions.JARS, List.of(upload(jobJar)));
    addLogConfig(folder, options);
    Optional<KeySecret> secret =
        options.get(KubernetesOptions.GENERATE_KEY)
            ? Optional.of(KeySecret.generate(key, folder, options))
            : Optional.empty();
    JobManagerArguments.takeWhatTheConfigCannotHold(options);
    try (KubernetesClusterDescriptor flink = factory.createClusterDescriptor(options)) {
      var main = new ApplicationConfiguration(new String[0], JobJar.MAIN_CLASS);
      Failures.attempt(
          "Kubernetes did not take " + name, () -> flink.deployApplicationCluster(sizes, main));
    }
    Deployment owner = deployment().orElseThrow(() -> new IOException("its Deployment is gone"));
    // Pods wait for a Secret that they mount, so it can come after its owner.
    secret.ifPresent(made -> scheduler.ask(() -> api.resource(made.ownedBy(owner)).create()));
    scheduler
        .settings()
        .progress()
        .accept(name + " is the Deployment " + owner.getMetadata().getName());
  }

  /** Without it, a topology that has started could be neither seen nor activated. */
  private void requirePortForward() {
    Optional<String> refused =
        scheduler.ask(() -> Tunnel.refusalFor(api.pods().withName(clusterId), restPort()));
    if (refused.isPresent()) {
      throw new ClusterException(refused.get(), null);
    }
  }

  /** Returns the address that the JobManager fetches it from. */
  private String upload(Path jobJar) throws IOException {
    String stored = launch.folder() + "/" + jobJar.getFileName();
    try (InputStream content = Files.newInputStream(jobJar)) {
      scheduler.storage().write(stored, content);
    }
    var file = new org.apache.flink.core.fs.Path(scheduler.storage().root(), stored);
    return file.makeQualified(file.getFileSystem()).toUri().toString();
  }

  /** Flink mounts this folder's logging config over the image's. */
  private static void addLogConfig(Path folder, Configuration options) throws IOException {
    if (options.contains(DeploymentOptionsInternal.CONF_DIR)) {
      return;
    }
    MaskedLogs.writeConfig(
        KubernetesApplication.class, folder.resolve(Constants.CONFIG_FILE_LOG4J_NAME));
    options.set(DeploymentOptionsInternal.CONF_DIR, folder.toString());
  }

  /** By label, since a name from the user may be another application's. */
  private Optional<Deployment> deployment() {
    return scheduler
        .ask(() -> api.apps().deployments().withLabel(LAUNCH_LABEL, launch.id()).list())
        .getItems()
        .stream()
        .findAny();
  }

  private List<Pod> pods() {
    return scheduler.ask(() -> api.pods().withLabel(LAUNCH_LABEL, launch.id()).list()).getItems();
  }

  @Override
  public State state(boolean workersAreDue) {
    return deployment()
        .map(
            deployment ->
                refusal()
                    .map(why -> new State(Phase.BLOCKED, why))
                    .orElseGet(() -> PodStates.of(deployment, pods(), workersAreDue)))
        .orElse(new State(Phase.STOPPED, "Its Deployment is gone."));
  }

  /** Through the API server, which checks who asks. The REST service need not be exposed. */
  @Override
  public Optional<Configuration> restEndpoint() {
    refusal = null;
    List<Pod> live = pods().stream().filter(PodStates::isLiveJobManager).toList();
    Optional<Pod> leader =
        live.size() > 1
            ? scheduler.ask(() -> HighAvailability.leaderAmong(live, api, clusterId))
            : live.stream().findFirst();
    return leader.map(this::tunnelTo);
  }

  private Configuration tunnelTo(Pod jobManager) {
    Configuration endpoint = key.clientOptions();
    Tunnel opened =
        scheduler.ask(
            () -> Tunnel.open(api.pods().resource(jobManager), restPort(), why -> refusal = why));
    IOUtils.closeQuietly(tunnel.getAndSet(opened));
    return endpoint
        .set(RestOptions.ADDRESS, opened.address().getAddress().getHostAddress())
        .set(RestOptions.PORT, opened.address().getPort());
  }

  /** A forward ends at the pod's own port, and passes no Service. */
  private int restPort() {
    Configuration options = Configuration.fromMap(launch.flinkOptions());
    int bound = KubernetesUtils.parsePort(options, RestOptions.BIND_PORT);
    return bound == 0 ? Constants.REST_PORT : bound;
  }

  @Override
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  @Override
  public void disconnect() {
    IOUtils.closeQuietly(tunnel.getAndSet(null));
    key.deleteLocalCopy();
  }

  @Override
  public void remove() {
    deployment().ifPresent(own -> scheduler.ask(() -> api.resource(own).delete()));
    // Until it has stopped, a JobManager writes its ConfigMaps and its files anew.
    Deadline.after(TIME_TO_STOP, "the JobManager to stop")
        .awaitUninterruptibly(() -> pods().stream().noneMatch(PodStates::isRunningJobManager));
    deleteConfigMapsOfNoDeployment();
  }

  /**
   * Flink gives those of high availability no owner. The next JobManager under the same name would
   * recover the old job from them.
   */
  private void deleteConfigMapsOfNoDeployment() {
    Deployment named = scheduler.ask(() -> api.apps().deployments().withName(clusterId).get());
    if (named == null || named.isMarkedForDeletion()) {
      Map<String, String> labels = KubernetesUtils.getCommonLabels(clusterId);
      scheduler.ask(() -> api.configMaps().withLabels(labels).delete());
    }
  }
}
