/**
 * Joins a whole topology to the user's job. The thread that builds the job checks its options, and
 * the operator that emits the topology's rows runs on Flink's task thread.
 */
package dev.gale.datastream.topology;
