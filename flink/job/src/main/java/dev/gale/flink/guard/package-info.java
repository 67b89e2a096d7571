/**
 * Keeps other sites' pages away from the REST port of a Flink that Gale starts, and secrets out of
 * its answers and logs. The handlers run on Netty's threads in the JobManager.
 */
package dev.gale.flink.guard;
