package dev.gale.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.client.LogRequest;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogSource;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.logs.Log;
import dev.gale.nimbus.logs.LogEntry;
import dev.gale.nimbus.logs.LogFollower;
import dev.gale.nimbus.logs.LoggedRun;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Does the work of {@code gale logs}. Only the log goes to stdout. */
final class LogPrinter {
  private static final Duration LOCAL_POLL = Duration.ofSeconds(1);

  /** Flink serves only whole files, and keeps its copy of each for this long. */
  private static final Duration REMOTE_POLL = Duration.ofSeconds(3);

  /** Enough for a new JobManager to take over. */
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);

  private static final int ENTRIES_PER_CHECK = 256;
  private static final int MAX_OTHER_RUNS = 3;

  private final LogRequest request;
  private final LogSource source;
  private final @Nullable HealthCheck cluster;
  private final PrintStream out =
      new PrintStream(new BufferedOutputStream(System.out, 1 << 16), false, UTF_8);
  private final Set<String> warned = new HashSet<>();
  private long printed;

  LogPrinter(LogRequest request) {
    this.request = request;
    LogFolder embedded = request.embeddedRuns();
    source = embedded == null ? request.files() : request.files().and(embedded);
    Cluster flink = request.cluster();
    cluster = flink == null ? null : new HealthCheck(Topologies.on(flink));
  }

  /** Returns false if no run of that name or id has left a log. */
  boolean print() throws InterruptedException {
    LoggedRun run = LoggedRun.find(request.nameOrId(), cluster, source, this::warn).orElse(null);
    if (run == null) {
      return false;
    }
    LogFollower follower = new LogFollower();
    print(follower.newIn(run.log(this::warn)), request.tail());
    if (run.running() == null) {
      sayWhichRun(run);
    }
    if (request.follows()) {
      follow(run, follower);
    }
    return true;
  }

  /** Reads once more when the run has ended, for its last words. */
  private void follow(LoggedRun first, LogFollower follower) throws InterruptedException {
    long lastAnswer = System.nanoTime();
    LoggedRun run = first;
    for (boolean isAlive = true; isAlive && !System.out.checkError(); ) {
      Thread.sleep(poll().toMillis());
      try {
        try {
          run = new LoggedRun(run.id(), lookUp(run.id()).orElse(null), source);
          isAlive = run.running() != null || isEmbeddedAndAlive(run.id());
        } finally {
          // Workers go on logging while the JobManager is away.
          print(follower.newIn(run.log(this::warn)), null);
        }
        lastAnswer = System.nanoTime();
      } catch (ClusterException e) {
        if (System.nanoTime() - lastAnswer > MAX_SILENCE.toNanos()) {
          throw e;
        }
        warn(e.getMessage() + " Trying again.");
      }
    }
  }

  private void print(Log log, @Nullable Integer tail) {
    boolean namesWorker = log.hasSeveralWorkers();
    if (tail == null) {
      log.read(request.query(), entry -> print(entry, namesWorker));
    } else {
      log.readLast(request.query(), tail, entry -> print(entry, namesWorker));
    }
    out.flush();
  }

  /** Returns false once nobody reads it, as behind {@code head}. */
  private boolean print(LogEntry entry, boolean namesWorker) {
    out.println(namesWorker ? entry.textWithWorker() : entry.text());
    return ++printed % ENTRIES_PER_CHECK != 0 || !System.out.checkError();
  }

  private void sayWhichRun(LoggedRun run) {
    if (isEmbeddedAndAlive(run.id()) || run.id().equals(request.nameOrId())) {
      return;
    }
    List<String> earlier =
        LoggedRun.idsOf(request.nameOrId(), source, this::warn).stream()
            .filter(id -> !id.equals(run.id()))
            .limit(MAX_OTHER_RUNS)
            .toList();
    Progress.CONSOLE.info(
        "That is the log of {}, the last run of {}.{}",
        run.id(),
        request.nameOrId(),
        earlier.isEmpty() ? "" : " Earlier runs: " + String.join(", ", earlier));
  }

  private Optional<RunningTopology> lookUp(String id) {
    if (cluster == null || isEmbeddedAndAlive(id)) {
      return Optional.empty();
    }
    List<RunningTopology> found = cluster.find(topology -> topology.id().equals(id));
    if (cluster.isInOutage()) {
      throw new ClusterException("Flink's JobManager does not answer.", null);
    }
    return found.stream().findFirst();
  }

  private boolean isEmbeddedAndAlive(String id) {
    LogFolder embedded = request.embeddedRuns();
    return embedded != null && embedded.hasWriter(id);
  }

  private Duration poll() {
    return request.files() instanceof LogFolder ? LOCAL_POLL : REMOTE_POLL;
  }

  private void warn(String warning) {
    if (warned.add(warning)) {
      out.flush();
      Progress.CONSOLE.warn("{}", warning);
    }
  }
}
