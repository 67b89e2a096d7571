package dev.gale.web.live;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.web.http.Routes;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * Runs a query against topologies on a thread pool, and caches the answers. However many callers
 * there are, each topology is asked once at a time, and one that does not answer holds up no page
 * about them all.
 */
final class CachedQuery<T> {
  private static final int THREADS = 16;

  /** How long an answer stands in for a newer one, which slow brokers may take minutes over. */
  private static final Duration STALE_LIMIT = Duration.ofMinutes(5);

  private final Function<RunningTopology, T> query;
  private final Cache<String, T> fresh;
  private final Cache<String, T> stale =
      CacheBuilder.newBuilder().expireAfterWrite(STALE_LIMIT).build();
  private final Map<String, CompletableFuture<T>> underWay = new HashMap<>();
  private final ThreadPoolExecutor threads;

  CachedQuery(String name, Duration freshFor, Function<RunningTopology, T> query) {
    this.query = query;
    fresh = CacheBuilder.newBuilder().expireAfterWrite(freshFor).build();
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "gale-ui-" + name);
              thread.setContextClassLoader(Routes.STORM_SIDE);
              thread.setDaemon(true);
              return thread;
            });
    threads.allowCoreThreadTimeOut(true);
  }

  T await(RunningTopology topology) {
    try {
      return ask(topology).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** The answers by id, of those that give one within {@code timeout} or have given one lately. */
  Map<String, T> gather(List<RunningTopology> topologies, Duration timeout) {
    CompletableFuture.allOf(topologies.stream().map(this::ask).toArray(CompletableFuture<?>[]::new))
        .exceptionally(logged -> null)
        .completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    return stale.getAllPresent(topologies.stream().map(RunningTopology::id).toList());
  }

  private synchronized CompletableFuture<T> ask(RunningTopology topology) {
    T known = fresh.getIfPresent(topology.id());
    return known != null
        ? CompletableFuture.completedFuture(known)
        : underWay.computeIfAbsent(
            topology.id(), id -> CompletableFuture.supplyAsync(() -> answer(topology), threads));
  }

  private T answer(RunningTopology topology) {
    try {
      T answer = query.apply(topology);
      stale.put(topology.id(), answer);
      fresh.put(topology.id(), answer);
      return answer;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(CachedQuery.class).info("No figures from {}", topology.id(), e);
      stale.invalidate(topology.id());
      throw e;
    } finally {
      synchronized (this) {
        underWay.remove(topology.id());
      }
    }
  }
}
