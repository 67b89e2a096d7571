package dev.gale.kubernetes;

import static dev.gale.kubernetes.KubernetesScheduler.LAUNCH_LABEL;

import dev.gale.application.Application;
import dev.gale.application.Failures;
import dev.gale.application.StartWatch;
import dev.gale.flink.control.Launch;
import dev.gale.flink.ship.JobJar;
import dev.gale.guard.MaskedLogs;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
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
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.LocalPortForward;
import org.apache.flink.kubernetes.utils.Constants;
import org.apache.flink.kubernetes.utils.KubernetesUtils;
import org.apache.flink.util.IOUtils;

/** One launch on Kubernetes. Its Deployment owns the rest, which so goes with it. */
final class KubernetesApplication implements Application {
  private final KubernetesScheduler scheduler;
  private final KubernetesClient api;
  private final Launch launch;
  private final AtomicReference<LocalPortForward> tunnel = new AtomicReference<>();

  KubernetesApplication(KubernetesScheduler scheduler, Launch launch) {
    this.scheduler = scheduler;
    this.launch = launch;
    api = scheduler.api();
  }

  @Override
  public void submit(Path jobJar, Path folder, StartWatch watch) throws IOException {
    String name = launch.deployment().name();
    Configuration options = KubernetesOptions.of(launch);
    var factory = new KubernetesClusterClientFactory();
    var sizes = factory.getClusterSpecification(options);
    scheduler.settings().progress().accept("Uploading " + name + " to " + launch.storageRoot());
    options.set(PipelineOptions.JARS, List.of(upload(jobJar)));
    addLogConfig(folder, options);
    try (KubernetesClusterDescriptor flink = factory.createClusterDescriptor(options)) {
      var main = new ApplicationConfiguration(new String[0], JobJar.MAIN_CLASS);
      Failures.attempt(
          "Kubernetes did not take " + name, () -> flink.deployApplicationCluster(sizes, main));
    }
    Deployment owner = deployment().orElseThrow(() -> new IOException("its Deployment is gone"));
    scheduler
        .settings()
        .progress()
        .accept(name + " is the Deployment " + owner.getMetadata().getName());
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
        .map(deployment -> PodStates.of(deployment, pods(), workersAreDue))
        .orElse(new State(Phase.STOPPED, "Its Deployment is gone."));
  }

  /** Through the API server, which checks who asks. The REST service need not be exposed. */
  @Override
  public Optional<Configuration> restEndpoint() {
    return pods().stream().filter(PodStates::isLiveJobManager).findFirst().map(this::tunnelTo);
  }

  private Configuration tunnelTo(Pod jobManager) {
    int port = Configuration.fromMap(launch.flinkOptions()).get(RestOptions.PORT);
    InetAddress loopback = InetAddress.getLoopbackAddress();
    LocalPortForward opened =
        scheduler.ask(() -> api.pods().resource(jobManager).portForward(port, loopback, 0));
    IOUtils.closeQuietly(tunnel.getAndSet(opened));
    return new Configuration()
        .set(RestOptions.ADDRESS, loopback.getHostAddress())
        .set(RestOptions.PORT, opened.getLocalPort());
  }

  @Override
  public void disconnect() {
    IOUtils.closeQuietly(tunnel.getAndSet(null));
  }

  @Override
  public void remove() {
    deployment().ifPresent(this::delete);
  }

  private void delete(Deployment deployment) {
    scheduler.ask(() -> api.apps().deployments().resource(deployment).delete());
    // Flink gives high availability's ConfigMaps no owner, so that they outlive a Deployment.
    Map<String, String> labels =
        KubernetesUtils.getCommonLabels(deployment.getMetadata().getName());
    scheduler.ask(() -> api.configMaps().withLabels(labels).delete());
  }
}
