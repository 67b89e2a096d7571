package dev.gale.cli.launcher;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.Machine;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.logs.LogSource;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A cluster that starts or connects in the background, while the user's main builds its topology.
 */
public final class StartingCluster implements Cluster {
  private final CompletableFuture<Boolean> isNeeded;
  private final CompletableFuture<Cluster> cluster;

  public StartingCluster(Supplier<Cluster> starter) {
    this(starter, CompletableFuture.completedFuture(true));
  }

  /** The thread is made now, so that Flink's threads never descend from the user's. */
  private StartingCluster(Supplier<Cluster> starter, CompletableFuture<Boolean> isNeeded) {
    this.isNeeded = isNeeded;
    Supplier<Cluster> start =
        () -> {
          if (!isNeeded.join()) {
            throw new RefusedException("Gale is stopping and takes no more topologies.");
          }
          return starter.get();
        };
    cluster = CompletableFuture.supplyAsync(start, task -> DaemonThreads.start("gale-flink", task));
  }

  /** One that starts at its first use, if it has any. */
  static StartingCluster whenNeeded(Supplier<Cluster> starter) {
    return new StartingCluster(starter, new CompletableFuture<>());
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    return started().deploy(deployment, submitterLoader);
  }

  @Override
  public Map<String, String> admitSuccessor(Job job, int workers) {
    return started().admitSuccessor(job, workers);
  }

  @Override
  public Job redeploy(
      Deployment deployment, Map<String, String> flinkOptions, ClassLoader submitterLoader) {
    return started().redeploy(deployment, flinkOptions, submitterLoader);
  }

  @Override
  public List<Job> jobs() {
    return started().jobs();
  }

  @Override
  public List<Machine> machines() {
    return started().machines();
  }

  @Override
  public SavedStates savedStates() {
    return started().savedStates();
  }

  @Override
  public LogSource logs() {
    return started().logs();
  }

  @Override
  public Hosting hosting() {
    return started().hosting();
  }

  @Override
  public Storage storage() {
    return started().storage();
  }

  @Override
  public OptionalInt zooKeeperPort() {
    return started().zooKeeperPort();
  }

  private Cluster started() {
    isNeeded.complete(true);
    try {
      return cluster.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof ClusterException || e.getCause() instanceof RefusedException) {
        throw (RuntimeException) e.getCause();
      }
      throw new ClusterException("Cannot use Flink: " + e.getCause(), e.getCause());
    }
  }

  /** Waits for a start in progress, which would go on writing to the scratch folder. */
  @Override
  public void close() {
    isNeeded.complete(false);
    Cluster started = cluster.exceptionally(neverStarted -> null).join();
    if (started != null) {
      started.close();
    }
  }
}
