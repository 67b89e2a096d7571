package dev.gale.nimbus.health;

import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.bridge.state.CheckpointRecord;
import dev.gale.control.Control;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.secrets.Secrets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topology with its verdict, and the answer of its job that this rests on.
 *
 * @param topology takes its status, reports and errors from that answer, and so never waits
 * @param snapshot null if the job gave none
 */
public record TopologyHealth(
    RunningTopology topology,
    Verdict verdict,
    @Nullable JobSnapshot snapshot,
    List<WorkerReport> reports) {

  static TopologyHealth answered(RunningTopology listed, JobSnapshot snapshot) {
    RunningTopology topology = listed.asIn(snapshot);
    List<WorkerReport> reports = snapshot.reports().stream().map(WorkerReport::fromBytes).toList();
    Verdict verdict = withoutSecrets(verdictOn(topology, snapshot, reports), topology);
    return new TopologyHealth(topology, verdict, snapshot, reports);
  }

  static TopologyHealth unanswered(RunningTopology listed, Verdict verdict) {
    return new TopologyHealth(listed.asIn(null), withoutSecrets(verdict, listed), null, List.of());
  }

  private static Verdict verdictOn(
      RunningTopology topology, JobSnapshot snapshot, List<WorkerReport> reports) {
    JobCondition condition = snapshot.condition();
    Optional<Control> control = topology.control();
    if (condition == null || control.isEmpty()) {
      String reason =
          control.isEmpty()
              ? "Its control state is damaged."
              : "An earlier release of Gale started it, which tells too little. Rebalance it.";
      return new Verdict(Health.UNKNOWN, reason, topology.startedAt());
    }
    return Judge.verdictOn(
        new Evidence(
            snapshot,
            control.get(),
            topology.rebalance().isPresent(),
            topology.plan().workers(),
            reports.stream().flatMap(report -> Stream.ofNullable(report.condition())).toList(),
            topology.plan().flowOrder()),
        condition);
  }

  private static Verdict withoutSecrets(Verdict verdict, RunningTopology topology) {
    if (verdict.health().isWell()) {
      return verdict;
    }
    Secrets secrets = Secrets.of(topology.submission());
    String stack = verdict.stack();
    return new Verdict(
        verdict.health(),
        secrets.hideIn(verdict.reason()),
        verdict.culprit(),
        verdict.since(),
        stack == null ? null : secrets.hideIn(stack));
  }

  public Optional<JobCondition> condition() {
    return Optional.ofNullable(snapshot).map(JobSnapshot::condition);
  }

  /** Whether the reports are those of workers that run, and not their last words. */
  public boolean hasAllWorkers() {
    int workers = topology.plan().workers();
    if (snapshot == null) {
      return false;
    }
    JobCondition job = snapshot.condition();
    return job == null
        ? reports.size() >= workers
        : snapshot.readyWorkers() >= workers && job.reportingWorkers() >= workers;
  }

  /** A job of an earlier release tells no more than that it answers, which then has to do. */
  public boolean isUp() {
    return (snapshot != null && snapshot.condition() == null) || !verdict.health().isDown();
  }

  /** When the last checkpoint began, or the job if it has none. Empty if it takes none. */
  public Optional<Instant> checkpointedAt() {
    if (snapshot == null) {
      return Optional.empty();
    }
    Optional<Instant> last =
        snapshot.checkpoints().stream()
            .filter(checkpoint -> checkpoint.stage() == CheckpointRecord.Stage.COMPLETED)
            .map(CheckpointRecord::startedAt)
            .findFirst();
    return topology
        .job()
        .filter(job -> job.deployment().checkpointing() != null)
        .map(job -> last.orElse(job.submittedAt()));
  }
}
