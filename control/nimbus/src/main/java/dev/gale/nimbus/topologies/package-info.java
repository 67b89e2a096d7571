/**
 * Finds a cluster's topologies in Flink and in the stored rebalance records, and changes their
 * control state. Any thread may enter: each look-up gives a new snapshot.
 */
package dev.gale.nimbus.topologies;
