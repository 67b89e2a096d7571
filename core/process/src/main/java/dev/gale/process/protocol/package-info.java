/**
 * What a TaskManager and a worker's JVM say to each other over their socket. Any thread sends, and
 * one thread at each end receives. Both ends come from the same job jar, so nothing here is a
 * stored format.
 */
package dev.gale.process.protocol;
