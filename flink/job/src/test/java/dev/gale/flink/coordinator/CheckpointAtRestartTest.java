package dev.gale.flink.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.Messages;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.junit.jupiter.api.Test;

class CheckpointAtRestartTest {
  private static final byte[] NONE = {};

  private final List<Object> toWorker = new ArrayList<>();

  @Test
  void checkpointThatFlinkGaveUpInSilenceHoldsUpNoOther() throws Exception {
    try (OperatorCoordinator coordinator = coordinatorOfOneWorker()) {
      startWorker(coordinator, 0);
      coordinator.executionAttemptFailed(0, 0, null);
      CompletableFuture<byte[]> late = new CompletableFuture<>();
      coordinator.checkpointCoordinator(1, late);
      coordinator.subtaskReset(0, OperatorCoordinator.NO_CHECKPOINT);
      startWorker(coordinator, 1);

      coordinator.checkpointCoordinator(2, new CompletableFuture<>());

      assertThat(late).isCompletedExceptionally();
      assertThat(toWorker)
          .filteredOn(Messages.Cut.class::isInstance)
          .containsExactly(new Messages.Cut(2));
    }
  }

  private void startWorker(OperatorCoordinator coordinator, int attempt) throws Exception {
    coordinator.executionAttemptReady(
        0,
        attempt,
        stub(
            OperatorCoordinator.SubtaskGateway.class,
            (proxy, sendEvent, arguments) -> {
              toWorker.add(arguments[0]);
              return new CompletableFuture<>();
            }));
    coordinator.handleEventFromOperator(0, attempt, new Messages.Ready("worker"));
  }

  private static OperatorCoordinator coordinatorOfOneWorker() throws Exception {
    var checkpointing = new Checkpointing(Duration.ofSeconds(1), "name", true, "", null);
    var deployment =
        new Deployment(
            "id",
            "name",
            1,
            List.of(),
            ClassPath.INHERITED,
            WorkerSetup.DEFAULT,
            NONE,
            NONE,
            checkpointing);
    Map<String, Object> answers = Map.of("getJobID", new JobID(), "currentParallelism", 1);
    return TopologyCoordinator.provider(new OperatorID(), Launch.of(deployment, Map.of(), null))
        .create(
            stub(
                OperatorCoordinator.Context.class,
                (proxy, method, arguments) -> answers.get(method.getName())));
  }

  private static <T> T stub(Class<T> type, InvocationHandler answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, answers));
  }
}
