package dev.gale.runtime.sampling;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.stats.ExecutorCounters;
import java.util.function.LongSupplier;

/**
 * What sampling reads of an executor, all of it from another thread.
 *
 * @param placeInChain how many executors come before it on its thread
 */
public record Sampled(
    PlannedExecutor planned,
    int placeInChain,
    Thread thread,
    ExecutorCounters counters,
    LongSupplier queued) {}
