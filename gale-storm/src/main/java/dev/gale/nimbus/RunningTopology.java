package dev.gale.nimbus;

import dev.gale.bridge.Job;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import java.time.Instant;
import java.util.Map;
import org.apache.storm.generated.TopologyStatus;

/** A deployed topology and what Nimbus has told it so far. Thread-safe. */
final class RunningTopology {
  private final Plan plan;
  private final Job job;
  private final Instant startedAt = Instant.now();
  private Control control;
  private boolean killed;

  RunningTopology(Plan plan, Job job, Control control) {
    this.plan = plan;
    this.job = job;
    this.control = control;
  }

  Plan plan() {
    return plan;
  }

  Job job() {
    return job;
  }

  Instant startedAt() {
    return startedAt;
  }

  synchronized TopologyStatus status() {
    if (killed) {
      return TopologyStatus.KILLED;
    }
    return control.active() ? TopologyStatus.ACTIVE : TopologyStatus.INACTIVE;
  }

  synchronized void setActive(boolean active) {
    if (killed) {
      throw new IllegalStateException("Topology '" + plan.name() + "' is being killed.");
    }
    send(new Control(active, control.credentials()));
  }

  synchronized void setCredentials(Map<String, String> credentials) {
    send(new Control(control.active(), credentials));
  }

  /** Stops the spouts for good. Tuples in flight go on until the job is cancelled. */
  synchronized void markKilled() {
    killed = true;
    send(new Control(false, control.credentials()));
  }

  private void send(Control next) {
    if (!next.equals(control)) {
      job.control(next.toBytes());
      control = next;
    }
  }
}
