/**
 * Notices what is wrong with a worker's executors, and keeps its last minutes. The worker's timer
 * enters once a second and reads the executors' counts, so nothing here is on a tuple's path.
 */
package dev.gale.runtime.health;
