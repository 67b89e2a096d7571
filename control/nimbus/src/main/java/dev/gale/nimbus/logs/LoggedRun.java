package dev.gale.nimbus.logs;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogName;
import dev.gale.bridge.logs.LogSource;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.secrets.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a topology, which lasts from a submit to its kill, and where its log is.
 *
 * @param running null if it has ended, or if its cluster does not say
 */
public record LoggedRun(String id, @Nullable RunningTopology running, LogSource source) {

  /**
   * The run of that id, or the one of that name that is running, or else its last. It waits only
   * seconds for a JobManager that is away, since that is when a log is wanted most.
   */
  public static Optional<LoggedRun> find(
      String nameOrId, @Nullable HealthCheck cluster, LogSource source, Consumer<String> warnings) {
    RuntimeException silence = null;
    try {
      Optional<RunningTopology> running =
          cluster == null ? Optional.empty() : on(cluster, nameOrId);
      if (running.isPresent()) {
        return running.map(topology -> new LoggedRun(topology.id(), topology, source));
      }
    } catch (ClusterException | RefusedException e) {
      silence = e;
    }
    List<String> ids = idsOf(nameOrId, source, warnings);
    if (silence != null) {
      if (ids.isEmpty()) {
        throw silence;
      }
      warnings.accept("Cannot tell whether " + nameOrId + " is alive. " + silence.getMessage());
    }
    return ids.stream().findFirst().map(id -> new LoggedRun(id, null, source));
  }

  private static Optional<RunningTopology> on(HealthCheck cluster, String nameOrId) {
    List<RunningTopology> all =
        cluster.find(each -> each.id().equals(nameOrId) || each.name().equals(nameOrId));
    return all.stream()
        .filter(topology -> topology.id().equals(nameOrId))
        .findFirst()
        .or(() -> all.stream().findFirst());
  }

  /** Of the runs that have left a log, the one that wrote last first. */
  public static List<String> idsOf(String nameOrId, LogSource source, Consumer<String> warnings) {
    return source.list(name -> name.idIfOf(nameOrId).isPresent(), warnings).stream()
        .sorted(Comparator.comparingLong(LogFile::modifiedMillis).reversed())
        .flatMap(file -> file.name().idIfOf(nameOrId).stream())
        .distinct()
        .toList();
  }

  /** Lists its files anew. */
  public Log log(Consumer<String> warnings) {
    Predicate<LogName> isOwn = name -> name.isOf(id);
    List<LogFile> files = source.list(isOwn, warnings);
    if (running == null) {
      return Log.of(files, Secrets.UNKNOWN, warnings);
    }
    if (files.isEmpty()) {
      files = running.ask(job -> job.logs().list(isOwn, warnings));
    }
    // Its workers mask what they log, but not yet what the JVM has just printed.
    return Log.of(files, Secrets.of(running.submission()), warnings);
  }
}
