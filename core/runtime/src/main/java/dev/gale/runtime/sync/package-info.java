/**
 * Locks and signals for the path of a tuple. Each has an owner, usually an executor's thread, for
 * which it is cheap. Other threads enter as each class says. The scheduler gives out those threads.
 */
package dev.gale.runtime.sync;
