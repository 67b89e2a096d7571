/**
 * Counts and times each executor's tuples for Storm's statistics. Each counter has one writer at a
 * time, and the worker's reporter reads with no lock.
 */
package dev.gale.runtime.stats;
