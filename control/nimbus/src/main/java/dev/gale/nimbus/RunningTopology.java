package dev.gale.nimbus;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.TopologyStatus;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A topology as it was found just now. In the middle of a rebalance it may have no job. */
final class RunningTopology {
  /** Not one of Storm's: Flink lists the job, but the job does not answer. */
  static final String UNKNOWN = "UNKNOWN";

  private final String id;
  private final String name;
  private final @Nullable Job job;
  private final @Nullable Rebalance rebalance;
  private final Supplier<Submission> submission;
  private final Supplier<Plan> plan = Suppliers.memoize(() -> planOf(submission()));
  private final Supplier<Optional<Control>> control = Suppliers.memoize(this::askForControl);

  RunningTopology(Job job, @Nullable Rebalance rebalance) {
    id = job.deployment().id();
    name = job.deployment().name();
    submission = Suppliers.memoize(() -> Submission.fromBytes(job.deployment().submission()));
    this.job = job;
    this.rebalance = rebalance;
  }

  RunningTopology(Rebalance rebalance) {
    id = rebalance.id();
    name = rebalance.name();
    submission = rebalance::previous;
    job = null;
    this.rebalance = rebalance;
  }

  /** For a submission that has been admitted. */
  static Plan planOf(Submission submission) {
    try {
      return Plan.of(submission);
    } catch (InvalidTopologyException e) {
      throw new IllegalStateException("An admitted topology has no plan: " + e.get_msg(), e);
    }
  }

  String id() {
    return id;
  }

  String name() {
    return name;
  }

  Optional<Job> job() {
    return Optional.ofNullable(job);
  }

  Optional<Rebalance> rebalance() {
    return Optional.ofNullable(rebalance);
  }

  Submission submission() {
    return submission.get();
  }

  Plan plan() {
    return plan.get();
  }

  /** Empty if the job does not answer, as when it is stopping. */
  Optional<Control> control() {
    return control.get();
  }

  Optional<Instant> killAt() {
    return control().map(Control::killAt);
  }

  /** From the id, since a rebalance replaces the job. */
  Instant startedAt() {
    return TopologyIds.timeOf(id);
  }

  String status() {
    if (rebalance != null) {
      return TopologyStatus.REBALANCING.name();
    }
    if (killAt().isPresent()) {
      return TopologyStatus.KILLED.name();
    }
    return control()
        .map(known -> (known.active() ? TopologyStatus.ACTIVE : TopologyStatus.INACTIVE).name())
        .orElse(UNKNOWN);
  }

  private Optional<Control> askForControl() {
    if (job == null) {
      return Optional.of(Objects.requireNonNull(rebalance).control());
    }
    try {
      return Optional.of(Control.fromBytes(job.control()));
    } catch (ClusterException e) {
      LoggerFactory.getLogger(RunningTopology.class).info("{} does not answer", id, e);
      return Optional.empty();
    }
  }
}
