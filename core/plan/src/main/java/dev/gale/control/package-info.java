/**
 * What Nimbus tells a running topology, and what its workers report back. These values pass between
 * any threads.
 */
package dev.gale.control;
