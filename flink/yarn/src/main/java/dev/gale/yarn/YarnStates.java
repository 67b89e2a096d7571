package dev.gale.yarn;

import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationResourceUsageReport;

/** Reads YARN's report on an application. */
final class YarnStates {
  private YarnStates() {}

  /** An application with fewer than {@code containers} is blocked. */
  static State of(ApplicationReport report, int containers) {
    String diagnostics = Objects.requireNonNullElse(report.getDiagnostics(), "").strip();
    String clues =
        (diagnostics.isEmpty() ? "" : "YARN says: " + diagnostics + "\n")
            + "Its logs: yarn logs -applicationId "
            + report.getApplicationId();
    return switch (report.getFinalApplicationStatus()) {
      case FAILED -> new State(Phase.FAILED, "Its YARN application failed.", clues);
      case UNDEFINED -> ofLive(report, containers, clues);
      default -> new State(Phase.STOPPED, "Its YARN application was ended.", clues);
    };
  }

  private static State ofLive(ApplicationReport report, int containers, String clues) {
    ApplicationResourceUsageReport usage = report.getApplicationResourceUsageReport();
    int granted = usage == null ? 0 : Math.max(0, usage.getNumUsedContainers());
    if (granted >= containers) {
      return new State(Phase.UNDER_WAY, "YARN has granted its containers.", clues);
    }
    String lack =
        granted == 0
            ? "has no room for its JobManager"
            : "has room for %d of its %d workers".formatted(granted - 1, containers - 1);
    return new State(
        Phase.BLOCKED, "The YARN queue " + report.getQueue() + " " + lack + ".", clues);
  }
}
