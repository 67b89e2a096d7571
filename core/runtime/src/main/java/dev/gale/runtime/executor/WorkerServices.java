package dev.gale.runtime.executor;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.plan.Plan;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.metrics.FlinkMetrics;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.sync.Scheduler;
import dev.gale.runtime.transport.Exchange;

/** What the executors of one worker share. */
public record WorkerServices(
    Plan plan,
    WorkerContext context,
    Router.Surroundings surroundings,
    Exchange exchange,
    Scheduler scheduler,
    FailureReporter failures,
    FlinkMetrics flinkMetrics,
    WorkerSubject subject,
    WorkerCuts cuts) {

  /** For a new worker. */
  public static WorkerServices of(
      Plan plan,
      WorkerContext context,
      WorkerHost host,
      Scheduler scheduler,
      FailureReporter failures,
      WorkerSubject subject) {
    StreamTable streams = new StreamTable(plan.systemTopology());
    Exchange exchange =
        new Exchange(plan, streams, host, scheduler, scheduler::nanoTime, failures::failOver);
    return new WorkerServices(
        plan,
        context,
        new Router.Surroundings(plan, context.forWorker(), streams, scheduler::random),
        exchange,
        scheduler,
        failures,
        new FlinkMetrics(host, context.metrics),
        subject,
        new WorkerCuts(host, exchange, scheduler));
  }

  /** For the executors that start from a checkpoint. */
  public WorkerServices afterRollback() {
    cuts.close();
    Exchange next = exchange.successor();
    return new WorkerServices(
        plan,
        context,
        surroundings,
        next,
        scheduler,
        failures,
        flinkMetrics,
        subject,
        new WorkerCuts(cuts.host(), next, scheduler));
  }
}
