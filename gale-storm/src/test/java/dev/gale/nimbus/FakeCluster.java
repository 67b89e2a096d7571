package dev.gale.nimbus;

import dev.gale.bridge.Cluster;
import dev.gale.bridge.ComponentError;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Job;
import dev.gale.control.Control;
import dev.gale.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Records what Nimbus asks for, and runs nothing. */
final class FakeCluster implements Cluster {
  final List<FakeJob> jobs = new ArrayList<>();

  static final class FakeJob implements Job {
    final Submission submission;
    final List<byte[]> reports = new ArrayList<>();
    final List<ComponentError> errors = new ArrayList<>();
    private final CompletableFuture<Void> termination = new CompletableFuture<>();
    volatile Control control;

    FakeJob(Deployment deployment) {
      submission = Submission.fromBytes(deployment.submission());
      control = Control.fromBytes(deployment.control());
    }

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
  public void close() {}
}
