package dev.gale.nimbus;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Cluster;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Job;
import dev.gale.bridge.Session.Tally;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topologies on a cluster, from their deployment to their end. Thread-safe; its lock is never
 * held while Flink is called, so a slow topology holds up no other.
 */
final class Topologies {
  private static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  /** Cancelling blocks until the topology's bolts have closed, so each gets a thread. */
  private static final Executor OWN_THREAD =
      task -> {
        Thread thread = new Thread(null, task, "gale-kill", 0, false);
        thread.setDaemon(true);
        thread.start();
      };

  private final Cluster cluster;
  private final ClassPath classPath;
  private final Set<String> starting = new HashSet<>();
  private final Map<String, RunningTopology> running = new LinkedHashMap<>();
  private int started;
  private int failed;
  private boolean closed;

  Topologies(Cluster cluster, ClassPath classPath) {
    this.cluster = cluster;
    this.classPath = classPath;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // ended handles both outcomes.
  void start(Plan plan, Control control) throws AlreadyAliveException {
    reserve(plan.name());
    try {
      Job job =
          cluster.deploy(
              plan.toDeployment(classPath, control.toBytes()), getClass().getClassLoader());
      RunningTopology topology = new RunningTopology(plan, job, control);
      if (!add(topology)) {
        job.cancel();
        throw closedException();
      }
      CONSOLE.info("Topology '{}' is {}.", plan.name(), control.active() ? "running" : "inactive");
      job.termination().whenComplete((nothing, error) -> ended(topology, error));
    } finally {
      release(plan.name());
    }
  }

  /** Deactivates the topology now, and cancels it after {@code wait}. */
  CompletableFuture<Void> kill(RunningTopology topology, Duration wait) {
    try {
      topology.markKilled();
    } catch (ClusterException e) {
      CONSOLE.warn("Could not deactivate '{}': {}", topology.plan().name(), e.getMessage(), e);
    }
    return CompletableFuture.runAsync(
        () -> cancel(topology),
        CompletableFuture.delayedExecutor(wait.toMillis(), MILLISECONDS, OWN_THREAD));
  }

  /** Kills them all and returns when they have ended. Nothing starts afterwards. */
  void close(Duration wait) {
    synchronized (this) {
      closed = true;
    }
    all().stream().map(topology -> kill(topology, wait)).toList().forEach(CompletableFuture::join);
  }

  synchronized List<RunningTopology> all() {
    return List.copyOf(running.values());
  }

  synchronized boolean isTaken(String name) {
    return starting.contains(name) || running.containsKey(name);
  }

  synchronized RunningTopology byName(String name) throws NotAliveException {
    RunningTopology topology = running.get(name);
    if (topology == null) {
      throw notAlive(name);
    }
    return topology;
  }

  RunningTopology byId(String id) throws NotAliveException {
    return all().stream()
        .filter(topology -> topology.plan().id().equals(id))
        .findFirst()
        .orElseThrow(() -> notAlive(id));
  }

  synchronized void awaitNone() throws InterruptedException {
    while (!running.isEmpty() || !starting.isEmpty()) {
      wait();
    }
  }

  synchronized Tally tally() {
    return new Tally(started, failed);
  }

  private synchronized void reserve(String name) throws AlreadyAliveException {
    if (closed) {
      throw closedException();
    }
    if (isTaken(name)) {
      throw new WrappedAlreadyAliveException(name + " is already active");
    }
    starting.add(name);
  }

  private synchronized void release(String name) {
    starting.remove(name);
    notifyAll();
  }

  private synchronized boolean add(RunningTopology topology) {
    if (!closed) {
      running.put(topology.plan().name(), topology);
      started++;
    }
    return !closed;
  }

  private void cancel(RunningTopology topology) {
    try {
      if (!topology.job().termination().isDone()) {
        topology.job().cancel();
      }
      ended(topology, null);
    } catch (RuntimeException e) {
      ended(topology, e);
    }
  }

  private synchronized void ended(RunningTopology topology, @Nullable Throwable error) {
    String name = topology.plan().name();
    if (!running.remove(name, topology)) {
      return;
    }
    if (error == null) {
      CONSOLE.info("Topology '{}' has stopped.", name);
    } else {
      failed++;
      CONSOLE.error(
          "Topology '{}' has failed: {}", name, Throwables.getRootCause(error).toString(), error);
    }
    notifyAll();
  }

  private static NotAliveException notAlive(String nameOrId) {
    return new WrappedNotAliveException(nameOrId + " is not alive");
  }

  private static IllegalStateException closedException() {
    return new IllegalStateException("Gale is stopping and takes no more topologies.");
  }
}
