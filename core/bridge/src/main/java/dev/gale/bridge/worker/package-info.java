/**
 * A Storm worker and the Flink tasks that host it, as each sees the other. Flink's task threads
 * call the worker, and the worker's threads call the host.
 */
package dev.gale.bridge.worker;
