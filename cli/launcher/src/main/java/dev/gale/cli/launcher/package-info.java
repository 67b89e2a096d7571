/**
 * Runs a user's main and brings the process to its exit status. The main thread waits while others
 * run the user's main, start the cluster, watch the heap and take signals.
 */
package dev.gale.cli.launcher;
