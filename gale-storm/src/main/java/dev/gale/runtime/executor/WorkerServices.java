package dev.gale.runtime.executor;

import dev.gale.plan.Plan;
import dev.gale.runtime.routing.Router;
import dev.gale.runtime.transport.Exchange;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/**
 * What the executors of one worker share.
 *
 * @param timer never runs user code
 * @param asSubject runs user code as the worker's JAAS subject
 */
public record WorkerServices(
    Plan plan,
    WorkerContext context,
    Router.Surroundings surroundings,
    Exchange exchange,
    ScheduledExecutorService timer,
    Incidents incidents,
    Consumer<Runnable> asSubject) {}
