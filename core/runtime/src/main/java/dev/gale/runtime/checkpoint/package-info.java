/**
 * Takes a worker through the cuts that checkpoints hold, and keeps its sources' positions. Flink's
 * task thread announces cuts and commits, and executors' threads answer.
 */
package dev.gale.runtime.checkpoint;
