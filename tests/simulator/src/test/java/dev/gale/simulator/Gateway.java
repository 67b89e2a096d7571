package dev.gale.simulator;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.messages.Acknowledge;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** Like Flink's, it holds events back from the coordinator's checkpoint until the subtask's. */
final class Gateway implements OperatorCoordinator.SubtaskGateway {
  final Subtask subtask;

  private final Set<Long> closedFor = new HashSet<>();
  private final List<OperatorEvent> held = new ArrayList<>();

  Gateway(Subtask subtask) {
    this.subtask = subtask;
  }

  void closeFor(long checkpoint) {
    closedFor.add(checkpoint);
  }

  void openAfter(long checkpoint) {
    closedFor.remove(checkpoint);
    deliverIfOpen();
  }

  private void deliverIfOpen() {
    if (closedFor.isEmpty()) {
      held.forEach(subtask::deliver);
      held.clear();
    }
  }

  @Override
  public CompletableFuture<Acknowledge> sendEvent(OperatorEvent event) {
    held.add(event);
    deliverIfOpen();
    return CompletableFuture.completedFuture(Acknowledge.get());
  }

  @Override
  public ExecutionAttemptID getExecution() {
    throw new UnsupportedOperationException();
  }

  @Override
  public int getSubtask() {
    return subtask.index;
  }
}
