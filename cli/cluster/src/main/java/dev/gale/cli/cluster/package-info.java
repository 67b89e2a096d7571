/**
 * {@code gale cluster}: starts, shows and stops a Flink and a Gale server on this machine. The
 * commands run on the main thread, and the supervisor is a process of its own.
 */
package dev.gale.cli.cluster;
