package dev.gale.flink.job;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Job;
import dev.gale.flink.control.Launch;
import java.time.Instant;
import dev.gale.flink.control.Messages;
import dev.gale.flink.task.Port;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.ClusterClient;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.util.ExceptionUtils;

/** A topology's job, reached through any of Flink's cluster clients. */
public final class FlinkJob implements Job {
  /** Tells topologies from a cluster's other jobs. */
  public static final String NAME_PREFIX = "gale: ";

  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final long POLL_MILLIS = 20;

  private final ClusterClient<?> client;
  private final JobID id;
  private final Launch launch;
  private final String name;
  private final CompletableFuture<Void> termination;

  private FlinkJob(ClusterClient<?> client, JobID id, Launch launch) {
    this.client = client;
    this.id = id;
    this.launch = launch;
    name = launch.deployment().name();
    termination = client.requestJobResult(id).thenAccept(this::throwIfFailed);
  }

  /** Reaches a topology's job that anyone has submitted. */
  public static FlinkJob attach(ClusterClient<?> client, JobID id) {
    var launch = client.sendCoordinationRequest(id, Port.HEAD.uid(), new Messages.GetLaunch());
    return new FlinkJob(client, id, (Launch) await(launch, "reach the job " + id));
  }

  /** Returns once the workers of a submitted job have started; if they do not, it is cancelled. */
  public static FlinkJob awaitStart(ClusterClient<?> client, JobID id, Launch launch) {
    FlinkJob job = new FlinkJob(client, id, launch);
    try {
      job.awaitWorkers();
    } catch (ClusterException e) {
      if (!job.termination.isDone()) {
        job.cancel();
      }
      throw e;
    }
    return job;
  }

  private void awaitWorkers() {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (!hasStarted()) {
      if (termination.isDone()) {
        await(termination, "start " + name);
        throw new ClusterException(name + " was cancelled before it started", null);
      }
      if (System.nanoTime() - deadline > 0) {
        throw new ClusterException(
            "Flink found no slots for " + name + " in " + TIMEOUT.toSeconds() + " s", null);
      }
      await(
          new CompletableFuture<Boolean>()
              .completeOnTimeout(true, POLL_MILLIS, TimeUnit.MILLISECONDS),
          "start " + name);
    }
  }

  /** Requests fail until the job's coordinator exists, and again once the job has ended. */
  private boolean hasStarted() {
    return await(
        ask(new Messages.GetStatus()).handle((status, e) -> e == null && status.hasStarted()),
        "start " + name);
  }

  private void throwIfFailed(JobResult result) {
    result
        .getSerializedThrowable()
        .ifPresent(
            cause -> {
              throw new ClusterException("The Flink job of " + name + " failed", cause);
            });
  }

  @Override
  public Deployment deployment() {
    return launch.deployment();
  }

  @Override
  public Instant submittedAt() {
    return launch.submittedAt();
  }

  @Override
  public byte[] control() {
    return status().control();
  }

  @Override
  public void control(byte[] control) {
    await(ask(new Messages.SetControl(control)), "reach " + name);
  }

  @Override
  public List<byte[]> reports() {
    return status().reports();
  }

  @Override
  public List<ComponentError> errors() {
    return status().errors();
  }

  private Messages.Status status() {
    return await(ask(new Messages.GetStatus()), "reach " + name);
  }

  private CompletableFuture<Messages.Status> ask(CoordinationRequest request) {
    return client
        .sendCoordinationRequest(id, Port.HEAD.uid(), request)
        .thenApply(Messages.Status.class::cast);
  }

  @Override
  public void cancel() {
    if (!termination.isDone()) {
      await(client.cancel(id), "cancel " + name);
    }
    await(termination.exceptionally(alreadyFailed -> null), "cancel " + name);
  }

  @Override
  public CompletableFuture<Void> termination() {
    return termination.copy();
  }

  /** Waits for Flink to do something, and words its failure for the user. */
  public static <T> T await(CompletableFuture<T> future, String action) {
    try {
      return future.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for Flink to " + action, e);
    } catch (TimeoutException e) {
      throw new ClusterException(
          "Flink did not " + action + " in " + TIMEOUT.toSeconds() + " s", e);
    } catch (ExecutionException e) {
      Throwable root = ExceptionUtils.findThrowable(e, t -> t.getCause() == null).orElse(e);
      throw new ClusterException("Flink could not " + action + ": " + root.getMessage(), e);
    }
  }
}
