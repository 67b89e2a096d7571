package dev.gale.flink.coordinator;

import static dev.gale.flink.control.Messages.Arrived.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.flink.control.Messages.Arrived;
import dev.gale.flink.control.Messages.Assigned;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkerAssignmentTest {
  private final WorkerAssignment assignment = new WorkerAssignment(3);

  private Map<Integer, Assigned> arrive(Arrived... bySubtask) {
    for (int subtask = 0; subtask < bySubtask.length; subtask++) {
      assignment.arrive(subtask, bySubtask[subtask]);
    }
    return assignment.assign();
  }

  @Test
  void nobodyIsAssignedUntilAllHaveArrivedInOneAttempt() {
    assertThat(arrive(EMPTY, EMPTY)).isEmpty();
    assignment.leave(0);
    assignment.arrive(2, EMPTY);
    assertThat(assignment.assign()).isEmpty();

    assertThat(arrive(EMPTY).values())
        .hasSize(3)
        .containsOnly(new Assigned(List.of(0, 1, 2), false));
    assertThat(assignment.assign()).isEmpty();
  }

  @Test
  void workerGoesOnUnderWhicheverSubtaskFindsIt() {
    Map<Integer, Assigned> assigned = arrive(new Arrived(2, "c"), EMPTY, new Arrived(1, "b"));

    List<Integer> order = List.of(1, 2, 0);
    assertThat(assigned)
        .isEqualTo(
            Map.of(
                0,
                new Assigned(order, true),
                1,
                new Assigned(order, false),
                2,
                new Assigned(order, true)));
    assertThat(assignment.workerAt(0)).isEqualTo(2);
  }

  @Test
  void workerThatWasReplacedDoesNotComeBack() {
    arrive(EMPTY, EMPTY, EMPTY);
    assignment.name(0, "new");

    Map<Integer, Assigned> assigned =
        arrive(new Arrived(0, "old"), new Arrived(0, "new"), new Arrived(2, "old"));

    assertThat(assigned.get(1)).isEqualTo(new Assigned(List.of(1, 0, 2), true));
    assertThat(List.of(assigned.get(0), assigned.get(2))).noneMatch(Assigned::keepsWorker);
  }
}
