/**
 * A topology's checkpoints and savepoints: their options, folders, formats and checks, and the
 * keyed store. Clients and the coordinator enter on their own threads, and executors' threads take
 * turns at the store.
 */
package dev.gale.flink.state;
