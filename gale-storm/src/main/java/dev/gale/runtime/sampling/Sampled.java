package dev.gale.runtime.sampling;

import dev.gale.plan.PlannedExecutor;
import dev.gale.runtime.stats.ExecutorTallies;
import java.util.function.LongSupplier;

/** What sampling reads of an executor, all of it from another thread. */
public record Sampled(
    PlannedExecutor planned, Thread thread, ExecutorTallies tallies, LongSupplier queued) {}
