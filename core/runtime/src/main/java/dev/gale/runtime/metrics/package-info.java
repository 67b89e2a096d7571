/**
 * Reads a worker's metrics for Storm's consumers and for Flink. Executors' threads and the worker's
 * updater read the gauges, and Flink's reporters read stored copies.
 */
package dev.gale.runtime.metrics;
