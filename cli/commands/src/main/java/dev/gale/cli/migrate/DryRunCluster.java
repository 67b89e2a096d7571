package dev.gale.cli.migrate;

import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.client.Explainer;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Takes deployments as a cluster of that kind would, and starts nothing. */
final class DryRunCluster implements Cluster {
  private final Hosting hosting;
  private final Storage storage;
  private final Consumer<Deployment> onDeploy;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();

  DryRunCluster(Hosting hosting, Storage storage, Consumer<Deployment> onDeploy) {
    this.hosting = hosting;
    this.storage = storage;
    this.onDeploy = onDeploy;
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    Job job =
        new IdleJob(
            deployment,
            Instant.now(),
            new AtomicReference<>(deployment.control()),
            new CompletableFuture<>());
    jobs.add(job);
    onDeploy.accept(deployment);
    return job;
  }

  @Override
  public List<Job> jobs() {
    return jobs.stream().filter(job -> !job.termination().isDone()).toList();
  }

  @Override
  public Hosting hosting() {
    return hosting;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public OptionalInt zooKeeperPort() {
    return hosting == Hosting.EMBEDDED || hosting == Hosting.LOCAL_CLUSTER
        ? OptionalInt.of(Explainer.OWN_ZOOKEEPER_PORT)
        : OptionalInt.empty();
  }

  @Override
  public void close() {}

  private record IdleJob(
      Deployment deployment,
      Instant submittedAt,
      AtomicReference<byte[]> latest,
      CompletableFuture<Void> termination)
      implements Job {
    @Override
    public byte[] control() {
      return Objects.requireNonNull(latest.get());
    }

    @Override
    public void control(byte[] control) {
      latest.set(control);
    }

    @Override
    public List<byte[]> reports() {
      return List.of();
    }

    @Override
    public List<ComponentError> errors() {
      return List.of();
    }

    @Override
    public void cancel() {
      termination.complete(null);
    }
  }
}
