/** A Flink cluster and its jobs as Nimbus sees them. Any of Nimbus's threads may call. */
package dev.gale.bridge.cluster;
