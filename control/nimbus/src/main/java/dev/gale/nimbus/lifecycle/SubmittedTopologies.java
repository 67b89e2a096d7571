package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.client.Session.Tally;
import dev.gale.bridge.cluster.Job;
import dev.gale.console.Console;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** Follows the topologies that this process started, to tell its user how they end. Thread-safe. */
public final class SubmittedTopologies {
  private final Set<String> starting = new HashSet<>();
  private final Map<String, String> namesById = new HashMap<>();
  private final Map<String, Job> jobsById = new HashMap<>();
  private final BiConsumer<String, String> afterEnd;
  private int started;
  private int failed;
  private boolean isClosed;

  /**
   * {@code afterEnd} takes the id and name of one whose job ended by itself, and must not block.
   */
  SubmittedTopologies(BiConsumer<String, String> afterEnd) {
    this.afterEnd = afterEnd;
  }

  synchronized void beginStart(String id) {
    if (isClosed) {
      throw closed();
    }
    starting.add(id);
  }

  synchronized void endStart(String id) {
    starting.remove(id);
    notifyAll();
  }

  /** False if this was closed meanwhile. */
  synchronized boolean started(Job job) {
    if (isClosed) {
      return false;
    }
    started++;
    namesById.put(job.deployment().id(), job.deployment().name());
    follow(job);
    return true;
  }

  /** For a job that is being replaced: its end is not the topology's. */
  synchronized void unfollow(String id) {
    jobsById.remove(id);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // jobEnded handles both outcomes.
  synchronized void follow(Job job) {
    if (namesById.containsKey(job.deployment().id())) {
      jobsById.put(job.deployment().id(), job);
      job.termination().whenComplete((nothing, error) -> jobEnded(job, error));
    }
  }

  private synchronized void jobEnded(Job job, @Nullable Throwable error) {
    String id = job.deployment().id();
    if (jobsById.remove(id, job)) {
      ended(id, error);
      afterEnd.accept(id, job.deployment().name());
    }
  }

  synchronized void ended(String id, @Nullable Throwable error) {
    jobsById.remove(id);
    String name = namesById.remove(id);
    if (name == null) {
      return;
    }
    if (error == null) {
      Console.LOG.info("Topology '{}' has stopped.", name);
    } else {
      failed++;
      Console.LOG.error(
          "Topology '{}' has failed: {}", name, Throwables.getRootCause(error).toString(), error);
    }
    notifyAll();
  }

  public synchronized void awaitNone() throws InterruptedException {
    while (!namesById.isEmpty() || !starting.isEmpty()) {
      wait();
    }
  }

  public synchronized Tally tally() {
    return new Tally(started, failed);
  }

  /** Nothing starts afterwards. Returns the ids of those that run. */
  synchronized List<String> close() {
    isClosed = true;
    return List.copyOf(namesById.keySet());
  }

  /** Keeps a closed connection to Flink from being reported as a failed job. */
  synchronized void unfollowAll() {
    jobsById.clear();
  }

  static IllegalStateException closed() {
    return new IllegalStateException("Gale is stopping and takes no more topologies.");
  }
}
