/**
 * What a cluster of several machines adds to that on one: its keys, its roles, its ports and what
 * the machines tell each other. Commands enter on the main thread, and a supervisor on its own.
 */
package dev.gale.cli.cluster.machines;
