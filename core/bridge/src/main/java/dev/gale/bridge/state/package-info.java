/**
 * Checkpoints and keyed state as both sides see them. The records pass between any threads, and
 * executors' threads call the store.
 */
package dev.gale.bridge.state;
