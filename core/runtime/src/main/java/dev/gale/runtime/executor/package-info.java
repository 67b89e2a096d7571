/**
 * Runs spouts and bolts, and restarts them after a crash. Each executor has a thread, unless it is
 * chained to the one before it. Any thread of the user's may call a collector.
 */
package dev.gale.runtime.executor;
