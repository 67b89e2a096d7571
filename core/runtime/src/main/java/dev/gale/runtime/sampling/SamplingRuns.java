package dev.gale.runtime.sampling;

import dev.gale.control.Observation;
import dev.gale.control.SamplingRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** Samples a worker's executors when Nimbus asks, on one thread for each request. Thread-safe. */
public final class SamplingRuns implements AutoCloseable {
  private final String host;
  private final List<Sampled> executors;
  private final Function<Runnable, Thread> threads;
  private final Map<SamplingRequest, Thread> begun = new HashMap<>();
  private final Map<SamplingRequest, Observation> finished = new HashMap<>();
  private boolean isClosed;

  public SamplingRuns(String host, List<Sampled> executors, Function<Runnable, Thread> threads) {
    this.host = host;
    this.executors = executors;
    this.threads = threads;
  }

  /** Begins those that are new. It does not block. */
  public synchronized void follow(List<SamplingRequest> wanted) {
    begun.keySet().removeIf(SamplingRequest::hasExpired);
    for (SamplingRequest request : wanted) {
      if (!isClosed && !request.hasExpired() && !begun.containsKey(request)) {
        Thread thread = threads.apply(() -> sample(request));
        begun.put(request, thread);
        thread.start();
      }
    }
  }

  private void sample(SamplingRequest request) {
    try {
      Observation seen = new Sampler(host, executors).observe(Duration.ofMillis(request.millis()));
      synchronized (this) {
        finished.put(request, seen);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | LinkageError e) {
      // Left uncaught, it would restart the topology that it was only meant to look at.
      LoggerFactory.getLogger(SamplingRuns.class).error("Cannot sample the executors", e);
    }
  }

  /** The answers that someone may still wait for, by the request's id. */
  public synchronized Map<String, Observation> observations() {
    finished.keySet().removeIf(SamplingRequest::hasExpired);
    Map<String, Observation> byId = new HashMap<>();
    finished.forEach((request, seen) -> byId.put(request.id(), seen));
    return byId;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    begun.values().forEach(Thread::interrupt);
  }
}
