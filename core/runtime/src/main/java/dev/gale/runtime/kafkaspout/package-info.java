/**
 * Makes the {@code KafkaSpout} in a topology's jar cheap for each record. Its polls, retries,
 * commits and rebalances stay Storm's own code. But for the patch, these classes are loaded only
 * beside that spout, and belong to its executor's thread.
 */
package dev.gale.runtime.kafkaspout;
