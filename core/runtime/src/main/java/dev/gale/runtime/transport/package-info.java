/**
 * Carries tuples, acks and credit between executors: by reference within a worker, and as frames
 * between workers. Emitting threads write, the flusher's thread hands batches over, Flink's task
 * threads bring frames, and the receiving executor's thread reads.
 */
package dev.gale.runtime.transport;
