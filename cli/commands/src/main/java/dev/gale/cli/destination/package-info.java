/**
 * Turns a command's flags and config into a connection to a Gale server or a Flink. It runs on the
 * main thread, or on the one that connects while the user's main starts.
 */
package dev.gale.cli.destination;
