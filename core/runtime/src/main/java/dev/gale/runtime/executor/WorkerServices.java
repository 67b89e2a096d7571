package dev.gale.runtime.executor;

import dev.gale.plan.Plan;
import dev.gale.runtime.checkpoint.WorkerCuts;
import dev.gale.runtime.metrics.FlinkMetrics;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.transport.Exchange;
import java.util.concurrent.ScheduledExecutorService;

/**
 * What the executors of one worker share.
 *
 * @param timer never runs user code
 */
public record WorkerServices(
    Plan plan,
    WorkerContext context,
    Router.Surroundings surroundings,
    Exchange exchange,
    ScheduledExecutorService timer,
    FailureReporter failures,
    FlinkMetrics flinkMetrics,
    WorkerSubject subject,
    WorkerCuts cuts) {

  /** For the executors that start from a checkpoint. */
  public WorkerServices afterRollback() {
    cuts.close();
    Exchange next = exchange.successor();
    return new WorkerServices(
        plan,
        context,
        surroundings,
        next,
        timer,
        failures,
        flinkMetrics,
        subject,
        new WorkerCuts(cuts.host(), next));
  }
}
