/**
 * Keeps the state of stateful and windowed bolts, cached in front of Flink's keyed state. The
 * executor's thread enters it, and under a lock so do Storm's window triggers and the user's
 * threads.
 */
package dev.gale.runtime.state;
