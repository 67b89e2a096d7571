package dev.gale.nimbus.health;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.cluster.JobCondition;
import dev.gale.bridge.cluster.JobCondition.Crashes;
import dev.gale.bridge.cluster.JobCondition.Trouble;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.control.Symptom;
import dev.gale.control.Symptom.Kind;
import dev.gale.control.WorkerCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.Constants;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Turns evidence into the verdict. Where several apply, the one that explains the others wins. It
 * remembers nothing and reads no clock, so every process comes to the same; the workers and the
 * coordinator keep the evidence steady.
 */
final class Judge {
  private static final int CRASHES_OF_A_LOOP = 3;

  /** Several executors that crash at once are no loop. */
  private static final Duration SHORTEST_LOOP = Duration.ofSeconds(1);

  /** Longer than the back-off of an executor, and than that of Flink. */
  private static final Duration LOOP_OVER_AFTER = Duration.ofSeconds(15);

  /** How long a restart may take before the workers count as missing. */
  private static final Duration RESTART = Duration.ofSeconds(15);

  /** Flink's longest back-off, and then the start of a JVM. */
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

  /** Flink restarts the tasks this soon after the crash that asks for it. */
  private static final Duration CRASH_TO_RESTART = Duration.ofSeconds(3);

  /** Storm's {@code nimbus.task.launch.secs}. */
  private static final Duration LONGEST_START = Duration.ofMinutes(2);

  /** Three times the period of the workers' reports. */
  private static final Duration OLDEST_REPORT = Duration.ofSeconds(90);

  private static final int MAX_QUOTE_CHARS = 300;
  private static final String CAUSED_BY = "Caused by: ";

  private final Evidence evidence;
  private final JobCondition job;

  private Judge(Evidence evidence, JobCondition job) {
    this.evidence = evidence;
    this.job = job;
  }

  static Verdict verdictOn(Evidence evidence, JobCondition job) {
    Judge judge = new Judge(evidence, job);
    return judge
        .killed()
        .or(judge::silent)
        .or(judge::crashLooping)
        .or(judge::notRunning)
        .or(judge::notReporting)
        .or(judge::stuck)
        .or(judge::checkpointsFailing)
        .or(judge::opening)
        .or(judge::failingTuples)
        .or(judge::backedUp)
        .orElseGet(judge::well);
  }

  private Optional<Verdict> killed() {
    return Optional.ofNullable(evidence.control().killAt())
        .map(end -> new Verdict(Health.IDLE, "It is being killed.", lastTuple()));
  }

  private Optional<Verdict> silent() {
    boolean isGivenUp = evidence.job().readyWorkers() < evidence.workers();
    return Optional.ofNullable(job.silence())
        .map(trouble -> isGivenUp ? missingWorkers() : of(Health.SHORT_OF_WORKERS, trouble));
  }

  private Optional<Verdict> crashLooping() {
    return job.crashes().stream()
        .filter(crashes -> isLoop(crashes) || cannotOpen(crashes))
        .min(
            Comparator.comparing((Crashes crashes) -> Utils.isSystemId(crashes.component()))
                .thenComparingLong(Crashes::firstAt))
        .map(
            crashes -> {
              String what =
                  cannotOpen(crashes) && isInOpen(crashes) ? " cannot open" : " keeps crashing";
              return ofCrash(Health.CRASH_LOOPING, crashes, what, crashes.firstAt());
            });
  }

  private boolean isLoop(Crashes crashes) {
    return crashes.inRun() >= CRASHES_OF_A_LOOP
        && crashes.lastAt() - crashes.firstAt() >= SHORTEST_LOOP.toMillis()
        && job.now() - crashes.lastAt()
            < Math.max(LOOP_OVER_AFTER.toMillis(), 2 * crashes.longestGap());
  }

  /** Also where each attempt takes so long that the crashes form no run. */
  private boolean cannotOpen(Crashes crashes) {
    if (crashes.total() < 2) {
      return false;
    }
    // With checkpoints or a new JVM, the next attempt comes only after a restart.
    boolean isInOpen = isInOpen(crashes);
    long retriedBy = crashes.lastAt() + (isInOpen ? LONGEST_RETRY.toMillis() : 0);
    if (isInOpen && job.reportingWorkers() < evidence.workers()) {
      return job.now() < retriedBy;
    }
    return openings()
        .anyMatch(
            opening ->
                opening.component().equals(crashes.component())
                    && opening.sinceMillis() <= retriedBy);
  }

  /** One that crashes on every tuple is also nearly always waiting to open again. */
  private boolean isInOpen(Crashes crashes) {
    return lastTraceOf(crashes).filter(trace -> trace.contains(".openTasks(")).isPresent();
  }

  private Optional<Verdict> notRunning() {
    int workers = evidence.workers();
    if (evidence.job().readyWorkers() >= workers) {
      return Optional.empty();
    }
    Instant since = at(job.changedAt());
    String restore = evidence.job().restoreProgress();
    if (restore != null) {
      return Optional.of(new Verdict(Health.STARTING, restore, since));
    }
    boolean isRecent = !hasLasted(job.changedAt(), RESTART);
    Optional<Crashes> cause = crashSince(job.changedAt() - CRASH_TO_RESTART.toMillis());
    if (isRecent && cause.isPresent()) {
      return Optional.of(ofCrash(Health.STARTING, cause.get(), " crashed", job.changedAt()));
    }
    boolean isDeploying = evidence.control().isUnconfirmed() || evidence.isRebalancing();
    if ((isRecent && job.restarts() == 0)
        || (isDeploying && !hasLasted(job.changedAt(), LONGEST_START))) {
      return Optional.of(new Verdict(Health.STARTING, "Its workers are starting.", since));
    }
    return Optional.of(missingWorkers());
  }

  private Verdict missingWorkers() {
    String reason =
        "%d of %d workers run.".formatted(evidence.job().readyWorkers(), evidence.workers());
    if (evidence.job().placedWorkers() < evidence.workers()) {
      reason += " They wait for a TaskManager with free slots, or for Flink to restart them.";
    }
    String loss = job.loss();
    return new Verdict(
        Health.SHORT_OF_WORKERS,
        loss == null ? reason : reason + " Flink says: " + quote(loss),
        at(job.changedAt()));
  }

  /** What an earlier worker has said tells nothing of its successor. */
  private Optional<Verdict> notReporting() {
    if (job.reportingWorkers() < evidence.workers()) {
      boolean isLate = hasLasted(job.changedAt(), LONGEST_START);
      return Optional.of(
          new Verdict(
              isLate ? Health.STUCK : Health.STARTING,
              "A worker is fetching its blobs or running its hooks.",
              at(job.changedAt())));
    }
    return hasLasted(job.oldestReportAt(), OLDEST_REPORT)
        ? Optional.of(
            new Verdict(Health.UNKNOWN, "A worker no longer reports.", at(job.oldestReportAt())))
        : Optional.empty();
  }

  private Optional<Verdict> stuck() {
    return furthest(symptoms(Kind.STUCK))
        .map(stuck -> of(Health.STUCK, stuck, "%s does not return from a call."))
        .or(
            () ->
                furthest(openings().filter(each -> hasLasted(each.sinceMillis(), LONGEST_START)))
                    .map(stuck -> of(Health.STUCK, stuck, "%s does not finish opening.")));
  }

  private Optional<Verdict> checkpointsFailing() {
    return Optional.ofNullable(job.checkpoints())
        .map(trouble -> of(Health.CHECKPOINTS_FAILING, trouble));
  }

  private Optional<Verdict> opening() {
    return furthest(openings())
        .map(
            opening ->
                crashSince(opening.sinceMillis() - CRASH_TO_RESTART.toMillis())
                    .map(
                        crashes ->
                            ofCrash(Health.STARTING, crashes, " crashed", opening.sinceMillis()))
                    .orElseGet(() -> of(Health.STARTING, opening, "%s is opening.")));
  }

  /** A spout that has crashed opens again only once the topology is active. */
  private Stream<Symptom> openings() {
    return evidence.control().opensComponents() ? symptoms(Kind.OPENING) : Stream.empty();
  }

  private Optional<Verdict> failingTuples() {
    Optional<Symptom> timeouts = furthest(symptoms(Kind.TIMING_OUT));
    Optional<Symptom> fails = furthest(symptoms(Kind.FAILING));
    if (timeouts.isEmpty()) {
      return fails.map(each -> of(Health.FAILING_TUPLES, each, "Tuples fail at %s."));
    }
    Symptom spout = timeouts.get();
    String reason = "The tuples of " + nameOf(spout.component()) + " time out";
    return Optional.of(
        furthest(symptoms(Kind.BACKED_UP))
            .map(
                slow ->
                    new Verdict(
                        Health.FAILING_TUPLES,
                        reason + ", as " + nameOf(slow.component()) + " cannot keep up.",
                        slow.component(),
                        at(spout.sinceMillis()),
                        slow.stack()))
            .orElseGet(() -> ofMissingAcks(Health.FAILING_TUPLES, spout, reason)));
  }

  private Optional<Verdict> backedUp() {
    return furthest(symptoms(Kind.BACKED_UP))
        .map(slow -> of(Health.BACKED_UP, slow, "%s cannot keep up with its tuples."))
        .or(
            () ->
                furthest(symptoms(Kind.AT_MAX_PENDING))
                    .map(
                        spout ->
                            ofMissingAcks(
                                Health.BACKED_UP,
                                spout,
                                nameOf(spout.component()) + " waits at its max pending")));
  }

  private Verdict ofMissingAcks(Health health, Symptom spout, String reason) {
    Map<String, Long> unsettled = new HashMap<>();
    for (WorkerCondition worker : evidence.conditions()) {
      worker.unsettled().forEach((bolt, count) -> unsettled.merge(bolt, count, Long::sum));
    }
    Optional<String> keeper =
        unsettled.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    return new Verdict(
        health,
        reason
            + keeper
                .map(bolt -> ", and " + nameOf(bolt) + " keeps tuples without an ack.")
                .orElse("."),
        keeper.orElse(spout.component()),
        at(spout.sinceMillis()),
        null);
  }

  private Verdict well() {
    if (evidence.isRebalancing()) {
      return new Verdict(Health.STARTING, "It is rebalancing.", lastTuple());
    }
    if (evidence.control().isUnconfirmed()) {
      return new Verdict(
          Health.STARTING, "It waits for the command that submitted it.", at(job.changedAt()));
    }
    if (!evidence.control().active()) {
      return new Verdict(Health.IDLE, "It is deactivated.", lastTuple());
    }
    return evidence.conditions().stream()
        .filter(worker -> !worker.isIdle())
        .map(WorkerCondition::idleChangedAt)
        .min(Long::compare)
        .map(busy -> new Verdict(Health.HEALTHY, "Tuples flow.", at(Math.max(busy, mendedAt()))))
        .orElseGet(() -> new Verdict(Health.IDLE, "Its spouts have nothing to emit.", lastTuple()));
  }

  private long mendedAt() {
    return Stream.of(
            LongStream.of(job.changedAt(), job.mendedAt()),
            job.crashes().stream().mapToLong(Crashes::lastAt),
            evidence.conditions().stream().mapToLong(WorkerCondition::symptomsEndedAt))
        .flatMapToLong(times -> times)
        .max()
        .orElseThrow();
  }

  private Instant lastTuple() {
    return at(
        evidence.conditions().stream()
            .mapToLong(WorkerCondition::lastTupleAt)
            .reduce(job.changedAt(), Math::max));
  }

  private Stream<Symptom> symptoms(Kind kind) {
    return evidence.conditions().stream()
        .flatMap(worker -> worker.symptoms().stream())
        .filter(symptom -> symptom.kind() == kind);
  }

  /** Trouble spreads against the flow, so its source is the last that has it. */
  private Optional<Symptom> furthest(Stream<Symptom> symptoms) {
    return symptoms.max(
        Comparator.comparingInt((Symptom each) -> evidence.flowOrder().indexOf(each.component()))
            .thenComparingLong(each -> -each.sinceMillis()));
  }

  private Optional<Crashes> crashSince(long millis) {
    return job.crashes().stream()
        .filter(crashes -> crashes.lastAt() >= millis)
        .max(Comparator.comparingLong(Crashes::lastAt));
  }

  private Verdict ofCrash(Health health, Crashes crashes, String what, long since) {
    Optional<String> trace = lastTraceOf(crashes);
    return new Verdict(
        health,
        nameOf(crashes.component()) + what + trace.map(known -> ": " + causeIn(known)).orElse("."),
        culprit(crashes.component()),
        at(since),
        trace.orElse(null));
  }

  private Optional<String> lastTraceOf(Crashes crashes) {
    return evidence.job().errors().stream()
        .filter(error -> error.isCrash() && error.component().equals(crashes.component()))
        .findFirst()
        .map(ComponentError::stackTrace);
  }

  /** The exception, and the root cause unless its message has that already. */
  private static String causeIn(String trace) {
    String first = trace.lines().findFirst().orElse("");
    return trace
        .lines()
        .filter(line -> line.startsWith(CAUSED_BY))
        .reduce((outer, inner) -> inner)
        .map(line -> line.substring(CAUSED_BY.length()))
        .filter(root -> !first.contains(root))
        .map(root -> quote(first) + ", caused by " + quote(root))
        .orElseGet(() -> quote(first));
  }

  private static String quote(String text) {
    return StringUtils.abbreviate(text.lines().findFirst().orElse(""), MAX_QUOTE_CHARS);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The sentence has one place, for the component.
  private static Verdict of(Health health, Symptom symptom, String sentence) {
    return new Verdict(
        health,
        sentence.formatted(nameOf(symptom.component())),
        culprit(symptom.component()),
        at(symptom.sinceMillis()),
        symptom.stack());
  }

  private static Verdict of(Health health, Trouble trouble) {
    return new Verdict(health, trouble.reason(), at(trouble.since()));
  }

  private static @Nullable String culprit(String component) {
    return component.equals(Constants.SYSTEM_COMPONENT_ID) ? null : component;
  }

  private static String nameOf(String component) {
    return culprit(component) == null ? "A worker" : "'" + component + "'";
  }

  private boolean hasLasted(long sinceMillis, Duration limit) {
    return job.now() - sinceMillis >= limit.toMillis();
  }

  private static Instant at(long millis) {
    return Instant.ofEpochMilli(millis);
  }
}
