package dev.gale.nimbus.health;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.bridge.cluster.Machine;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Asks a cluster how its topologies are, with one request to each job and all at once. Other calls
 * wait for a JobManager that is away; these say within seconds that it is. Thread-safe.
 */
public final class HealthCheck {
  /** A listing that takes longer is a reason to see whether the JobManager answers at all. */
  private static final Duration USUAL_LISTING = Duration.ofSeconds(1);

  /**
   * How long to wait.
   *
   * @param jobManager for a sign of life
   * @param listing for the list of jobs, while there are such signs
   * @param job for the next of the jobs' answers. A job takes 2.5 s to give up on a TaskManager.
   */
  private record Patience(Duration jobManager, Duration listing, Duration job) {
    /** A process's first requests also load and connect Flink's client. */
    static final Patience FIRST =
        new Patience(Duration.ofSeconds(5), Duration.ofMinutes(2), Duration.ofSeconds(8));

    static final Patience LATER =
        new Patience(Duration.ofSeconds(3), Duration.ofSeconds(8), Duration.ofSeconds(4));
  }

  /** {@code isAway} says that its jobs need not be asked. */
  private record Listing(
      List<RunningTopology> topologies, @Nullable String trouble, boolean isAway) {}

  private final Topologies topologies;
  private final SharedCall<List<RunningTopology>> listings;
  private final SharedCall<List<Machine>> machines;
  private final Map<String, Instant> unansweredSince = new ConcurrentHashMap<>();
  private volatile @Nullable List<RunningTopology> lastListed;
  private volatile boolean isInOutage;

  public HealthCheck(Topologies topologies) {
    this.topologies = topologies;
    listings = new SharedCall<>("gale-list-jobs", topologies::all);
    machines = new SharedCall<>("gale-list-machines", () -> topologies.cluster().machines());
  }

  /** So that an outage finds them known, also if nobody has asked yet. */
  public void remember(List<RunningTopology> all) {
    lastListed = all;
    isInOutage = false;
    Set<String> ids = all.stream().map(RunningTopology::id).collect(Collectors.toSet());
    unansweredSince.keySet().retainAll(ids);
  }

  /** Whether the cluster failed to list its topologies when it was last asked. */
  public boolean isInOutage() {
    return isInOutage;
  }

  /** {@code withFreshReports} wakes each worker, which a verdict has no need of. */
  public Survey survey(Predicate<RunningTopology> which, boolean withFreshReports) {
    Patience patience = patience();
    Listing listing = list(patience);
    List<RunningTopology> chosen = listing.topologies.stream().filter(which).toList();
    if (listing.isAway) {
      String why = Objects.requireNonNull(listing.trouble);
      return new Survey(chosen.stream().map(each -> unknown(each, why)).toList(), why);
    }
    List<CompletableFuture<Optional<JobSnapshot>>> answers =
        chosen.stream().map(topology -> ask(topology, withFreshReports)).toList();
    awaitWhileTheyCome(answers, patience.job);
    List<TopologyHealth> all = new ArrayList<>();
    for (int i = 0; i < chosen.size(); i++) {
      all.add(judge(chosen.get(i), answers.get(i).getNow(Optional.empty())));
    }
    return new Survey(all, listing.trouble);
  }

  /** With fresh reports. Throws {@link ClusterException} if there is no telling that it exists. */
  public TopologyHealth of(String id) throws NotAliveException {
    Survey survey = survey(topology -> topology.id().equals(id), /* withFreshReports= */ true);
    return first(unlessUnknown(survey.topologies(), survey.trouble()), id);
  }

  /** As {@link Topologies#byId}, but in an outage it gives the topology as it was last listed. */
  public RunningTopology byId(String id) throws NotAliveException {
    return first(find(topology -> topology.id().equals(id)), id);
  }

  /** The same for any of them. Throws {@link ClusterException} if there is no telling. */
  public List<RunningTopology> find(Predicate<RunningTopology> which) {
    Listing listing = list(patience());
    return unlessUnknown(listing.topologies.stream().filter(which).toList(), listing.trouble);
  }

  private static <T> List<T> unlessUnknown(List<T> found, @Nullable String trouble) {
    if (found.isEmpty() && trouble != null) {
      throw new ClusterException(trouble, null);
    }
    return found;
  }

  private static <T> T first(List<T> found, String id) throws NotAliveException {
    if (found.isEmpty()) {
      throw new WrappedNotAliveException(id + " is not alive");
    }
    return found.get(0);
  }

  /** Throws {@link ClusterException} within seconds if the JobManager does not answer. */
  public List<Machine> machines() {
    return machines(patience());
  }

  private List<Machine> machines(Patience patience) {
    SharedCall.Attempt<List<Machine>> attempt = machines.attempt();
    return attempt
        .await(patience.jobManager.minus(attempt.age()))
        .orElseThrow(
            () ->
                new ClusterException(
                    "Flink's JobManager does not answer. It may be frozen or overloaded, or have lost its leadership.",
                    null));
  }

  private Patience patience() {
    return lastListed == null ? Patience.FIRST : Patience.LATER;
  }

  private Listing list(Patience patience) {
    var unused = topologies.cluster().hosting(); // Waits until a command has connected.
    SharedCall.Attempt<List<RunningTopology>> attempt = listings.attempt();
    while (true) {
      try {
        Optional<List<RunningTopology>> all = attempt.await(USUAL_LISTING);
        if (all.isPresent()) {
          remember(all.get());
          return new Listing(all.get(), null, false);
        }
      } catch (ClusterException e) {
        return lastListing(e.getMessage(), false);
      }
      try {
        machines(patience);
      } catch (ClusterException e) {
        return lastListing(e.getMessage(), true);
      }
      if (attempt.age().compareTo(patience.listing) > 0 && !attempt.result().isDone()) {
        return lastListing("The cluster does not list its jobs.", false);
      }
    }
  }

  private Listing lastListing(@Nullable String why, boolean isAway) {
    isInOutage = true;
    List<RunningTopology> last = lastListed;
    return new Listing(last == null ? List.of() : last, String.valueOf(why), isAway);
  }

  private static CompletableFuture<Optional<JobSnapshot>> ask(
      RunningTopology topology, boolean withFreshReports) {
    return topology
        .job()
        .map(job -> job.snapshot(withFreshReports).thenApply(Optional::of))
        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty()))
        .exceptionally(
            failure -> {
              LoggerFactory.getLogger(HealthCheck.class)
                  .debug("{} does not answer", topology.id(), failure);
              return Optional.empty();
            });
  }

  /** A JobManager that works through hundreds of requests is not away. */
  private static void awaitWhileTheyCome(
      List<? extends CompletableFuture<?>> answers, Duration patience) {
    var all = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
    Deadline deadline = Deadline.after(patience, "Flink");
    for (long done = 0; !all.isDone() && !deadline.hasPassed(); ) {
      deadline.pause(all);
      long before = done;
      done = answers.stream().filter(CompletableFuture::isDone).count();
      if (done > before) {
        deadline = Deadline.after(patience, "Flink");
      }
    }
  }

  private TopologyHealth judge(RunningTopology topology, Optional<JobSnapshot> answer) {
    if (answer.isPresent()) {
      unansweredSince.remove(topology.id());
      try {
        return TopologyHealth.answered(topology, answer.get());
      } catch (RuntimeException e) {
        // One topology's answer must not hide all the others.
        LoggerFactory.getLogger(HealthCheck.class)
            .warn("Cannot read the answer of {}", topology.id(), e);
        return unknown(topology, "Its job's answer cannot be read: " + e);
      }
    }
    return topology.job().isPresent()
        ? unknown(topology, "Its job does not answer.")
        : TopologyHealth.unanswered(
            topology,
            new Verdict(
                Health.STARTING, "It is rebalancing, and has no job now.", since(topology)));
  }

  private TopologyHealth unknown(RunningTopology topology, String why) {
    return TopologyHealth.unanswered(topology, new Verdict(Health.UNKNOWN, why, since(topology)));
  }

  private Instant since(RunningTopology unanswered) {
    return unansweredSince.computeIfAbsent(unanswered.id(), id -> Instant.now());
  }
}
