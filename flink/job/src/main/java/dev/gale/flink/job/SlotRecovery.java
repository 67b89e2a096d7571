package dev.gale.flink.job;

import java.util.Map;

/** The options of a cluster with which workers get their slots back when Flink restarts a job. */
public final class SlotRecovery {
  public static final Map<String, String> OPTIONS =
      Map.of(
          // Only this has each subtask ask for its old slot. It needs no second copy of the state.
          "execution.state-recovery.from-local", "true",
          "execution.checkpointing.local-backup.enabled", "false",
          // How long a slot, and so its worker, waits for a new JobManager.
          "taskmanager.slot.timeout", "1 h",
          "taskmanager.registration.timeout", "1 h");

  private SlotRecovery() {}
}
