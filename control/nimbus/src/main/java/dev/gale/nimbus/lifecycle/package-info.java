/**
 * Starts, kills, rebalances and upgrades topologies, under leases that hold across processes.
 * Threads of Nimbus calls and the server's timer enter it, each scheduled kill or rebalance has a
 * thread of its own, and Flink's threads report the end of a job.
 */
package dev.gale.nimbus.lifecycle;
