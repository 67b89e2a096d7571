package dev.gale.kubernetes;

import dev.gale.application.Application;
import dev.gale.application.ClientOptions;
import dev.gale.application.Failures;
import dev.gale.application.Scheduler;
import dev.gale.flink.Target;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kubernetes.kubeclient.FlinkKubeClientFactory;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.KubernetesClient;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.RequestConfig;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.RequestConfigBuilder;

/** Finds Gale's Deployments in one namespace by their label. */
record KubernetesScheduler(KubernetesClient api, FlinkStorage storage, Target.Settings settings)
    implements Scheduler {
  static final String LAUNCH_LABEL = "gale-launch";

  /** The client would try ten times, with growing pauses. */
  private static final int RETRIES = 2;

  static KubernetesScheduler connect(FlinkStorage storage, Target.Settings settings) {
    KubernetesClient patient =
        FlinkKubeClientFactory.getInstance()
            .createFabric8ioKubernetesClient(Configuration.fromMap(settings.flinkOptions()));
    RequestConfig prompt =
        new RequestConfigBuilder(patient.getConfiguration().getRequestConfig())
            .withRequestRetryBackoffLimit(RETRIES)
            .build();
    var scheduler =
        new KubernetesScheduler(
            patient.newClient(prompt).adapt(KubernetesClient.class), storage, settings);
    try {
      scheduler.liveLaunches();
      return scheduler;
    } catch (RuntimeException e) {
      patient.close();
      throw e;
    }
  }

  <T> T ask(Callable<T> request) {
    return Failures.attempt(
        "Cannot use the namespace %s of the Kubernetes API server at %s"
            .formatted(api.getNamespace(), api.getMasterUrl()),
        request);
  }

  @Override
  public ClientOptions clientOptions() {
    return KubernetesOptions.OF_CLIENT;
  }

  @Override
  public Set<String> liveLaunches() {
    return ask(() -> api.apps().deployments().withLabel(LAUNCH_LABEL).list()).getItems().stream()
        .filter(deployment -> !deployment.isMarkedForDeletion())
        .map(deployment -> deployment.getMetadata().getLabels().get(LAUNCH_LABEL))
        .collect(Collectors.toSet());
  }

  @Override
  public Application applicationOf(Launch launch) {
    return new KubernetesApplication(this, launch);
  }

  @Override
  public void close() {
    api.close();
  }
}
