/**
 * Puts Storm topologies, spouts and bolts into a Flink program. These builders are the library's
 * whole API. They are not thread-safe, and are for the thread that builds the job.
 */
package dev.gale.datastream;
