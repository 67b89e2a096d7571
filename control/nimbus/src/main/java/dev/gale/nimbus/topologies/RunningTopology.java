package dev.gale.nimbus.topologies;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.TopologyStatus;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A topology as it was found just now. In the middle of a rebalance it may have no job. */
public final class RunningTopology {
  /** Not one of Storm's: Flink lists the job, but the job does not answer. */
  public static final String UNKNOWN = "UNKNOWN";

  private final String id;
  private final String name;
  private final @Nullable Job job;
  private final @Nullable Rebalance rebalance;
  private final boolean isRebalanceDamaged;
  private final Supplier<Submission> submission;
  private final Supplier<Plan> plan;

  /**
   * Whether its job has been asked already, and has answered with {@link #snapshot} or not at all.
   */
  private final boolean wasAsked;

  private final @Nullable JobSnapshot snapshot;
  private final Supplier<Optional<Control>> control = Suppliers.memoize(this::askForControl);

  public RunningTopology(Job job, @Nullable Rebalance rebalance) {
    this(job, rebalance, false);
  }

  RunningTopology(Job job, @Nullable Rebalance rebalance, boolean isRebalanceDamaged) {
    this.isRebalanceDamaged = isRebalanceDamaged;
    id = job.deployment().id();
    name = job.deployment().name();
    submission = Suppliers.memoize(() -> Submission.fromBytes(job.deployment().submission()));
    this.job = job;
    plan = Suppliers.memoize(() -> planOf(submission()));
    wasAsked = false;
    snapshot = null;
    this.rebalance = rebalance;
  }

  public RunningTopology(Rebalance rebalance) {
    id = rebalance.id();
    name = rebalance.name();
    submission = rebalance::previous;
    job = null;
    plan = Suppliers.memoize(() -> planOf(submission()));
    wasAsked = false;
    snapshot = null;
    isRebalanceDamaged = false;
    this.rebalance = rebalance;
  }

  private RunningTopology(RunningTopology listed, @Nullable JobSnapshot snapshot) {
    id = listed.id;
    name = listed.name;
    job = listed.job;
    rebalance = listed.rebalance;
    isRebalanceDamaged = listed.isRebalanceDamaged;
    submission = listed.submission;
    plan = listed.plan;
    wasAsked = true;
    this.snapshot = snapshot;
  }

  /** The same, but its status, reports and errors are those of this answer, or of none. */
  public RunningTopology asIn(@Nullable JobSnapshot answer) {
    return new RunningTopology(this, answer);
  }

  /** For a submission that has been admitted. */
  public static Plan planOf(Submission submission) {
    try {
      return Plan.of(submission);
    } catch (InvalidTopologyException e) {
      throw new IllegalStateException("An admitted topology has no plan: " + e.get_msg(), e);
    }
  }

  public String id() {
    return id;
  }

  public String name() {
    return name;
  }

  public Optional<Job> job() {
    return Optional.ofNullable(job);
  }

  public Optional<Rebalance> rebalance() {
    return Optional.ofNullable(rebalance);
  }

  /** Also one that is damaged. */
  public boolean hasRebalanceRecord() {
    return rebalance != null || isRebalanceDamaged;
  }

  public Submission submission() {
    return submission.get();
  }

  public Plan plan() {
    return plan.get();
  }

  /** Empty if the job does not answer, as when it is stopping, or its answer is damaged. */
  public Optional<Control> control() {
    return control.get();
  }

  public List<byte[]> reports() {
    return wasAsked ? known(JobSnapshot::reports).orElse(List.of()) : ask(Job::reports);
  }

  public List<ComponentError> errors() {
    return wasAsked ? known(JobSnapshot::errors).orElse(List.of()) : ask(Job::errors);
  }

  private <T> Optional<T> known(Function<JobSnapshot, T> part) {
    return Optional.ofNullable(snapshot).map(part);
  }

  /** Gives nothing if the job no longer answers because it is being killed or rebalanced. */
  public <T> List<T> ask(Function<Job, List<T>> question) {
    try {
      return job().map(question).orElse(List.of());
    } catch (ClusterException e) {
      if (killAt().isEmpty() && rebalance == null) {
        throw e;
      }
      return List.of();
    }
  }

  /** Whether its job still waits for the process that deployed it, and so has taken no tuple. */
  public boolean isUnconfirmed() {
    return job != null && control().filter(Control::isUnconfirmed).isPresent();
  }

  private Optional<String> restoreProgress() {
    try {
      if (!isUnconfirmed()) {
        return Optional.empty();
      }
      return wasAsked
          ? Optional.ofNullable(snapshot).map(JobSnapshot::restoreProgress)
          : job().flatMap(Job::restoreProgress);
    } catch (ClusterException stopping) {
      return Optional.empty();
    }
  }

  /** What its operator should know. */
  public Optional<String> notice() {
    if (isRebalanceDamaged && control().filter(Control::active).isEmpty()) {
      return Optional.of(
          "The record of its rebalance or upgrade is damaged, so that will not be finished. Activate it, and ask again.");
    }
    if (isUnconfirmed() && rebalance == null && killAt().isEmpty()) {
      return restoreProgress()
          .or(
              () ->
                  Optional.of(
                      "It waits for the command that submitted it. If that has ended, activate or kill it."));
    }
    return restoreProgress().or(() -> control().map(Control::notice));
  }

  public Optional<Instant> killAt() {
    return control().map(Control::killAt);
  }

  /** Not the job's time, since a rebalance replaces the job. */
  public Instant startedAt() {
    return control().map(Control::resumedAt).orElseGet(() -> TopologyIds.timeOf(id));
  }

  /** How long a kill or rebalance waits by default: until every tuple is acked or has timed out. */
  public Duration defaultWait() {
    return Duration.ofSeconds(
        ObjectReader.getInt(submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
  }

  public String status() {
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
      return (wasAsked ? known(JobSnapshot::control) : Optional.of(job.control()))
          .map(Control::fromBytes);
    } catch (ClusterException | RefusedException e) {
      LoggerFactory.getLogger(RunningTopology.class).info("{} does not answer", id, e);
      return Optional.empty();
    }
  }
}
