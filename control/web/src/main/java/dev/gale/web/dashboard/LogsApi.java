package dev.gale.web.dashboard;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.logs.Log;
import dev.gale.nimbus.logs.LogEntry;
import dev.gale.nimbus.logs.LoggedRun;
import dev.gale.nimbus.logs.Page;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import dev.gale.web.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives the Logs tab one page of a topology's log: its end, or the part at some time. */
public record LogsApi(Cluster cluster, HealthCheck health) {
  private static final Page.Limit PAGE = new Page.Limit(1000, 2 << 20);
  private static final Page.Limit EACH_SIDE_OF_ERROR = new Page.Limit(200, 1 << 20);

  public void addTo(Routes routes) {
    routes.read("/api/gale/topology/{id}/logs", "getTopology", this::answer);
  }

  private Fields answer(Context request) {
    LogQuery query = queryIn(request);
    String id = Input.topologyId(request);
    Set<String> warnings = new LinkedHashSet<>();
    LoggedRun run =
        LoggedRun.find(id, health, cluster.logs(), warnings::add)
            .orElseThrow(() -> new NotFoundResponse(id + " is not alive, and has left no log."));
    Log log = run.log(warnings::add);
    return pageOf(log, query, request)
        .with("id", run.id())
        .with("hasSeveralWorkers", log.hasSeveralWorkers())
        .with("warnings", List.copyOf(warnings));
  }

  private static LogQuery queryIn(Context request) {
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    return new LogQuery(
        text(request, "since").map(since -> LogQuery.millisOf(since, now)).orElse(0L),
        Long.MAX_VALUE,
        text(request, "level").map(LogQuery.Level::named).orElse(LogQuery.Level.TRACE),
        text(request, "search").orElse(""));
  }

  private static Fields pageOf(Log log, LogQuery query, Context request) {
    Optional<Long> at = millis(request, "at");
    if (at.isPresent()) {
      String component = text(request, "component").orElse("");
      String worker = text(request, "worker").orElse("");
      LogEntry error = log.entryOfError(at.get(), component, worker).orElse(null);
      return around(log, query, error == null ? at.get() : error.millis(), error);
    }
    Optional<Long> from = millis(request, "from");
    if (from.isPresent()) {
      long since = Math.max(from.get(), query.sinceMillis());
      Page page = log.first(query.between(since, Long.MAX_VALUE), PAGE);
      return page(page.entries(), null, true, page.hasMore());
    }
    Optional<Long> until = millis(request, "until");
    Page page = log.last(query.between(query.sinceMillis(), until.orElse(Long.MAX_VALUE)), PAGE);
    return page(page.entries(), null, page.hasMore(), until.isPresent());
  }

  private static Fields around(Log log, LogQuery query, long millis, @Nullable LogEntry error) {
    Page before = log.last(query.between(query.sinceMillis(), millis), EACH_SIDE_OF_ERROR);
    Page after = log.first(query.between(millis + 1, Long.MAX_VALUE), EACH_SIDE_OF_ERROR);
    List<LogEntry> entries = new ArrayList<>(before.entries());
    entries.addAll(after.entries());
    return page(entries, error, before.hasMore(), after.hasMore());
  }

  private static Fields page(
      List<LogEntry> entries, @Nullable LogEntry error, boolean hasEarlier, boolean hasLater) {
    return new Fields()
        .with("entries", entries.stream().map(LogsApi::row).toList())
        .with("error", error == null ? -1 : entries.lastIndexOf(error))
        .with("hasEarlier", hasEarlier)
        .with("hasLater", hasLater);
  }

  private static Fields row(LogEntry entry) {
    return new Fields()
        .with("millis", entry.millis())
        .with("level", entry.level().name())
        .with("worker", entry.worker())
        .with("head", entry.head())
        .with("source", entry.source())
        .with("message", entry.message());
  }

  private static Optional<String> text(Context request, String name) {
    return Optional.of(Objects.toString(request.queryParam(name), "")).filter(s -> !s.isEmpty());
  }

  private static Optional<Long> millis(Context request, String name) {
    Optional<String> text = text(request, name);
    if (text.isPresent() && !text.get().matches("\\d{1,15}")) {
      throw new RefusedException(
          "'%s' must be a time in milliseconds since 1970, not %s.".formatted(name, text.get()));
    }
    return text.map(Long::valueOf);
  }
}
