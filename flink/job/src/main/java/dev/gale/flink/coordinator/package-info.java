/**
 * A topology's part in the JobManager: passes on the control state, collects reports and puts a cut
 * before each checkpoint. Flink calls it from the job's main thread, and the JVM's timer checks
 * that checkpoints complete.
 */
package dev.gale.flink.coordinator;
