/**
 * Samples executors' stacks, the JVM and the machine for {@code gale profile}. Each request has a
 * thread of its own.
 */
package dev.gale.runtime.sampling;
