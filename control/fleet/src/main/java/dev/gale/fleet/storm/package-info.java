/**
 * Reads and steers a cluster of real Storm, of any version, and keeps copies of its topologies.
 * Each call has a connection of its own, so any thread may make it.
 */
package dev.gale.fleet.storm;
