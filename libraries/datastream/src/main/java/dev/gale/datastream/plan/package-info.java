/**
 * Admits a topology as Nimbus would, and adds the bolt that takes its outputs to Flink. The thread
 * that builds the job calls it, and a bolt operator's task thread calls it again when it starts.
 */
package dev.gale.datastream.plan;
