/**
 * The TaskManager's end of a worker's JVM: starts it, watches it, serves it and ends it. Flink's
 * task threads enter through {@link dev.gale.process.parent.WorkerProcess}, and each worker has one
 * thread here that starts the JVM and then reads from it.
 */
package dev.gale.process.parent;
