package dev.gale.flink.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerReportsTest {
  private final WorkerReports reports = new WorkerReports();

  @Test
  void renewalWaitsForEachSubtaskToReportOrFail() {
    reports.add(0, 1, new byte[] {1});
    assertThat(reports.expectFrom(List.of(0, 1))).containsExactly(0, 1);

    reports.add(0, 1, new byte[] {2});
    assertThat(reports.renewal()).isNotDone();
    reports.expectNothingFrom(1);

    assertThat(reports.renewal()).isDone();
    assertThat(reports.latest()).containsExactly(new byte[] {2});
  }

  @Test
  void frozenWorkerIsNotAskedAgain() {
    reports.expectFrom(List.of(0, 1));
    reports.add(0, 0, new byte[0]);

    assertThat(reports.expectFrom(List.of(0, 1))).containsExactly(0);
  }
}
