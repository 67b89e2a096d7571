package dev.gale.flink.control;

import static dev.gale.flink.control.Messages.Arrived.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.flink.control.Messages.Arrived;
import dev.gale.flink.control.Messages.Seats;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SeatingTest {
  private final Seating seating = new Seating(3);

  private Map<Integer, Seats> seat(Arrived... bySubtask) {
    for (int subtask = 0; subtask < bySubtask.length; subtask++) {
      seating.arrive(subtask, bySubtask[subtask]);
    }
    return seating.assign();
  }

  @Test
  void nobodyIsSeatedUntilAllHaveArrivedInOneAttempt() {
    assertThat(seat(EMPTY, EMPTY)).isEmpty();
    seating.leave(0);
    seating.arrive(2, EMPTY);
    assertThat(seating.assign()).isEmpty();

    assertThat(seat(EMPTY).values()).hasSize(3).containsOnly(new Seats(List.of(0, 1, 2), false));
    assertThat(seating.assign()).isEmpty();
  }

  @Test
  void workerGoesOnUnderWhicheverSubtaskFindsIt() {
    Map<Integer, Seats> seats = seat(new Arrived(2, "c"), EMPTY, new Arrived(1, "b"));

    List<Integer> order = List.of(1, 2, 0);
    assertThat(seats)
        .isEqualTo(
            Map.of(
                0, new Seats(order, true), 1, new Seats(order, false), 2, new Seats(order, true)));
    assertThat(seating.workerAt(0)).isEqualTo(2);
  }

  @Test
  void workerThatWasReplacedDoesNotComeBack() {
    seat(EMPTY, EMPTY, EMPTY);
    seating.name(0, "new");

    Map<Integer, Seats> seats =
        seat(new Arrived(0, "old"), new Arrived(0, "new"), new Arrived(2, "old"));

    assertThat(seats.get(1)).isEqualTo(new Seats(List.of(1, 0, 2), true));
    assertThat(List.of(seats.get(0), seats.get(2))).noneMatch(Seats::keepsWorker);
  }
}
