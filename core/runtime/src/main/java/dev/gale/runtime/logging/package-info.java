/**
 * Applies the log levels that an operator sets. The updating threads of all workers in a JVM enter
 * it.
 */
package dev.gale.runtime.logging;
