package dev.gale.web.live;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.gale.control.Recent;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.health.Survey;
import dev.gale.nimbus.health.TopologyHealth;
import java.time.Duration;
import java.util.List;
import org.apache.storm.generated.NotAliveException;
import org.jspecify.annotations.Nullable;

/**
 * Gives topologies' verdicts and present figures within seconds. It asks only when a page is
 * requested, and keeps the last figures for when no new ones come. Thread-safe.
 */
public final class Monitor {
  /** So long, all pages that list the topologies share one answer. */
  private static final Duration FRESH = Duration.ofSeconds(1);

  /** As in {@link Survey}. */
  public record Overview(List<TopologyMetrics> topologies, @Nullable String trouble) {}

  private final HealthCheck health;
  private final Cache<String, Figures> latest =
      CacheBuilder.newBuilder().expireAfterAccess(Duration.ofMillis(Recent.HISTORY_MILLIS)).build();
  private @Nullable Overview overview;
  private long overviewAtNanos;

  public Monitor(HealthCheck health) {
    this.health = health;
  }

  public synchronized Overview all() {
    if (overview == null || System.nanoTime() - overviewAtNanos > FRESH.toNanos()) {
      Survey survey = health.survey(topology -> true, /* withFreshReports= */ true);
      overview =
          new Overview(survey.topologies().stream().map(this::measure).toList(), survey.trouble());
      overviewAtNanos = System.nanoTime();
    }
    return overview;
  }

  public TopologyMetrics one(String id) throws NotAliveException {
    return measure(health.of(id));
  }

  private TopologyMetrics measure(TopologyHealth found) {
    String id = found.topology().id();
    long now = System.currentTimeMillis();
    Figures last = latest.getIfPresent(id);
    List<WorkerReport> reports = found.reports();
    boolean isPresent = found.hasAllWorkers() && !reports.isEmpty();
    Figures figures = last;
    if (isPresent || figures == null || !figures.describe(found.topology().plan())) {
      figures = Figures.of(found.topology().plan(), reports, takenAt(found, now), last);
      latest.put(id, figures);
    }
    long age = figures.takenAtMillis() == 0 ? -1 : Math.max(0, now - figures.takenAtMillis());
    return new TopologyMetrics(
        found.topology(),
        found.verdict(),
        figures.components(),
        figures.history(),
        age,
        !isPresent || age > Recent.STEP_MILLIS);
  }

  /** By this machine's clock, which the workers' and the JobManager's need not match. */
  private static long takenAt(TopologyHealth found, long now) {
    if (found.reports().isEmpty()) {
      return 0;
    }
    if (!found.hasAllWorkers()) {
      return found.reports().stream().mapToLong(WorkerReport::takenAtMillis).min().orElseThrow();
    }
    return now - found.condition().map(job -> job.now() - job.oldestReportAt()).orElse(0L);
  }
}
