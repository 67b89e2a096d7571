package dev.gale.nimbus;

import dev.gale.bridge.Cluster;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Hosting;
import dev.gale.bridge.Job;
import dev.gale.bridge.Storage;
import java.time.Instant;
import dev.gale.control.Control;
import dev.gale.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Records what Nimbus asks for, and runs nothing. */
final class FakeCluster implements Cluster {
  final List<FakeJob> jobs = new ArrayList<>();

  static final class FakeJob implements Job {
    final Deployment deployment;
    final Instant submittedAt = Instant.now();
    final Submission submission;
    final List<byte[]> reports = new ArrayList<>();
    final List<ComponentError> errors = new ArrayList<>();
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    volatile Control control;

    FakeJob(Deployment deployment) {
      this.deployment = deployment;
      submission = Submission.fromBytes(deployment.submission());
      control = Control.fromBytes(deployment.control());
    }

    @Override
    public Deployment deployment() { return deployment; }

    @Override
    public Instant submittedAt() { return submittedAt; }

    @Override
    public byte[] control() { return control.toBytes(); }

    @Override
    public void control(byte[] bytes) {
      control = Control.fromBytes(bytes);
    }

    @Override
    public List<byte[]> reports() {
      return reports;
    }

    @Override
    public List<ComponentError> errors() {
      return errors;
    }

    @Override
    public void cancel() {
      termination.complete(null);
    }

    @Override
    public CompletableFuture<Void> termination() {
      return termination;
    }
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    FakeJob job = new FakeJob(deployment);
    jobs.add(job);
    return job;
  }

  @Override
  public List<Job> jobs() { return jobs.stream().filter(job -> !job.termination.isDone()).map(Job.class::cast).toList(); }

  @Override
  public Hosting hosting() { return Hosting.EMBEDDED; }

  @Override
  public Storage storage() { throw new AssertionError("These tests store nothing"); }

  @Override
  public void close() {}
}
