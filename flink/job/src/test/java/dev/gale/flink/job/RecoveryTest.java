package dev.gale.flink.job;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.apache.flink.configuration.RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF;
import static org.apache.flink.configuration.RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.messages.Acknowledge;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class RecoveryTest {
  private static final byte[] NONE = {};

  private final Launch launch =
      Launch.of(
          new Deployment(
              "id", "name", 1, List.of(), ClassPath.INHERITED, WorkerSetup.DEFAULT, NONE, NONE),
          Map.of(),
          null);

  @Test
  void failuresThatAreMinutesApartDoNotSlowTheNextRestart() {
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment();
    JobTranslator.translate(launch, flink);

    ReadableConfig options = flink.getConfiguration();
    assertThat(options.get(RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD))
        .isLessThan(Duration.ofMinutes(1));
    assertThat(options.get(RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF))
        .isLessThanOrEqualTo(Duration.ofSeconds(10));
  }

  @Test
  void cancelIsRepeatedForJobThatTheNextJobManagerBroughtBack() {
    JobID id = new JobID();
    JobResult cancelled =
        new JobResult.Builder().jobId(id).jobStatus(JobStatus.CANCELED).netRuntime(0).build();
    CompletableFuture<JobResult> end = new CompletableFuture<>();
    AtomicInteger cancels = new AtomicInteger();
    InvocationHandler forgetsTheFirstCancel =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "requestJobResult" -> end;
              case "sendCoordinationRequest" -> completedFuture(launch);
              case "cancel" -> {
                if (cancels.incrementAndGet() > 1) {
                  end.complete(cancelled);
                }
                yield completedFuture(Acknowledge.get());
              }
              default -> throw new UnsupportedOperationException(method.getName());
            };
    var flink =
        (ClusterClient<?>)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ClusterClient.class},
                forgetsTheFirstCancel);
    FlinkJob job = FlinkJob.attach(flink, id);

    job.cancel();

    assertThat(job.termination()).isCompleted();
  }
}
