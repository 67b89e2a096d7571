package dev.gale.cli.run;

import dev.gale.bridge.Cluster;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Hosting;
import dev.gale.bridge.Job;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Storage;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * A cluster that starts or connects in the background, while the user's main builds its topology.
 */
public final class StartingCluster implements Cluster {
  private final CompletableFuture<Cluster> cluster;

  public StartingCluster(Supplier<Cluster> starter) {
    cluster = CompletableFuture.supplyAsync(starter, task -> Daemons.start("gale-flink", task));
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    return started().deploy(deployment, submitterLoader);
  }

  @Override
  public List<Job> jobs() {
    return started().jobs();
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
    Cluster started = cluster.exceptionally(neverStarted -> null).join();
    if (started != null) {
      started.close();
    }
  }
}
