/**
 * Merges the config of a submit or rebalance, checks it, and turns it into a plan or a refusal. It
 * runs on the thread of the Nimbus call, and shares no mutable state.
 */
package dev.gale.nimbus.admission;
