/**
 * Picks the tasks that get an emitted tuple, by Storm's groupings. The emitting thread enters it,
 * under the lock of its executor's outbox.
 */
package dev.gale.runtime.routing;
