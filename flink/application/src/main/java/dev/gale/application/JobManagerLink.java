package dev.gale.application;

import dev.gale.application.container.ContainerOptions;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.logs.LogSource;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import dev.gale.flink.control.VertexName;
import dev.gale.flink.job.FlinkJob;
import dev.gale.flink.rest.FlinkCalls;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.job.metrics.JobManagerMetricsHeaders;
import org.apache.flink.runtime.rest.messages.job.metrics.JobManagerMetricsMessageParameters;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The REST connection to an application's JobManager. That moves when it is replaced, so the call
 * after one that got no answer asks the scheduler for it again. Thread-safe.
 */
final class JobManagerLink {
  private final Launch launch;
  private final Application application;
  private final JobID id;
  private final String name;
  private @Nullable RestClusterClient<String> client;

  JobManagerLink(Launch launch, Application application) {
    this.launch = launch;
    this.application = application;
    id = ContainerOptions.jobId(launch);
    name = launch.deployment().name();
  }

  Messages.Status ask(Messages.Request request) {
    return (Messages.Status)
        call(
            rest ->
                FlinkCalls.await(
                    rest.sendCoordinationRequest(id, VertexName.HEAD.uid(), request),
                    "reach " + name));
  }

  /** Flink replaces such TaskManagers without end, and only this metric tells of it. */
  boolean seesWorkersExitAtStart() {
    var filter = new JobManagerMetricsMessageParameters();
    filter.metricsFilterParameter.resolve(List.of(MetricNames.START_WORKER_FAILURE_RATE));
    var metrics = JobManagerMetricsHeaders.getInstance();
    try {
      return call(
              rest ->
                  FlinkCalls.await(
                      rest.sendRequest(metrics, filter, EmptyRequestBody.getInstance()),
                      "reach " + name))
          .getMetrics()
          .stream()
          .anyMatch(rate -> Double.parseDouble(rate.getValue()) > 0);
    } catch (ClusterException away) {
      return false;
    }
  }

  /** Does not wait for the end, since the JobManager goes with its job. */
  void requestCancel() {
    call(rest -> FlinkCalls.await(rest.cancel(id), "cancel " + name));
  }

  LogSource logs() {
    return call(rest -> FlinkJob.attach(rest, id)).logs();
  }

  Optional<String> webPage() {
    return call(rest -> FlinkJob.attach(rest, id)).webPage();
  }

  synchronized <T> T call(Function<RestClusterClient<?>, T> request) {
    try {
      if (client == null) {
        client = Failures.attempt("Cannot reach the JobManager of " + name, this::connect);
      }
      return request.apply(client);
    } catch (ClusterException e) {
      boolean wasAnswered = ExceptionUtils.findThrowable(e, RestClientException.class).isPresent();
      if (!wasAnswered) {
        disconnect();
      }
      throw application.refusal().map(why -> new ClusterException(why, e)).orElse(e);
    }
  }

  private RestClusterClient<String> connect() throws Exception {
    Configuration endpoint =
        application
            .restEndpoint()
            .orElseThrow(() -> new ClusterException(name + " has no JobManager running.", null));
    Configuration options = new Configuration();
    options.set(RestOptions.RETRY_MAX_ATTEMPTS, 0);
    options.set(RestOptions.RETRY_DELAY, Duration.ofMillis(100));
    options.set(RestOptions.CONNECTION_TIMEOUT, Duration.ofSeconds(5));
    options.set(RestOptions.IDLENESS_TIMEOUT, Duration.ofSeconds(30));
    options.addAll(Configuration.fromMap(launch.flinkOptions()));
    options.addAll(endpoint);
    options.set(JobManagerOptions.ADDRESS, endpoint.get(RestOptions.ADDRESS));
    options.set(JobManagerOptions.PORT, endpoint.get(RestOptions.PORT));
    // The scheduler says where the JobManager is, so a client needs no way to ZooKeeper.
    options.set(HighAvailabilityOptions.HA_MODE, "NONE");
    return new RestClusterClient<>(options, launch.id());
  }

  synchronized void disconnect() {
    if (client != null) {
      client.close();
      client = null;
    }
    application.disconnect();
  }
}
