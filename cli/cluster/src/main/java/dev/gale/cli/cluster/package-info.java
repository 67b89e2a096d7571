/**
 * {@code gale cluster}: starts, supervises, restarts and stops this machine's ZooKeeper, Flink and
 * Gale server. The commands run on the main thread, and the supervisor is a process of its own.
 */
package dev.gale.cli.cluster;
