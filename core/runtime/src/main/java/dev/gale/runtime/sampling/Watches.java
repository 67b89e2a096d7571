package dev.gale.runtime.sampling;

import dev.gale.control.Observation;
import dev.gale.control.Watch;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** Carries out the watches that Nimbus asks of a worker, each on its own thread. Thread-safe. */
public final class Watches implements AutoCloseable {
  private final String host;
  private final List<Sampled> executors;
  private final Function<Runnable, Thread> threads;
  private final Map<Watch, Thread> begun = new HashMap<>();
  private final Map<Watch, Observation> finished = new HashMap<>();
  private boolean isClosed;

  public Watches(String host, List<Sampled> executors, Function<Runnable, Thread> threads) {
    this.host = host;
    this.executors = executors;
    this.threads = threads;
  }

  /** Begins those that are new. It does not block. */
  public synchronized void follow(List<Watch> wanted) {
    begun.keySet().removeIf(Watch::hasExpired);
    for (Watch watch : wanted) {
      if (!isClosed && !watch.hasExpired() && !begun.containsKey(watch)) {
        Thread thread = threads.apply(() -> carryOut(watch));
        begun.put(watch, thread);
        thread.start();
      }
    }
  }

  private void carryOut(Watch watch) {
    try {
      Observation seen = new Sampler(host, executors).observe(Duration.ofMillis(watch.millis()));
      synchronized (this) {
        finished.put(watch, seen);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | LinkageError e) {
      // Left uncaught, it would restart the topology that it was only meant to look at.
      LoggerFactory.getLogger(Watches.class).error("Cannot sample the executors", e);
    }
  }

  /** The answers that someone may still wait for, by the watch's id. */
  public synchronized Map<String, Observation> observations() {
    finished.keySet().removeIf(Watch::hasExpired);
    Map<String, Observation> byId = new HashMap<>();
    finished.forEach((watch, seen) -> byId.put(watch.id(), seen));
    return byId;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    begun.values().forEach(Thread::interrupt);
  }
}
