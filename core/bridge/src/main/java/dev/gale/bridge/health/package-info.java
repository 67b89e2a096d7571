/**
 * The verdict on a topology, as every command and page shows it. These values pass between any
 * threads.
 */
package dev.gale.bridge.health;
