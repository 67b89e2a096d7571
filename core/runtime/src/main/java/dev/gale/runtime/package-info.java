/**
 * Starts, steers and stops one Storm worker. Flink's task threads enter through {@code StormWorker}
 * and run no user code. The worker's own threads report, and keep metrics, blobs and log levels
 * current.
 */
package dev.gale.runtime;
