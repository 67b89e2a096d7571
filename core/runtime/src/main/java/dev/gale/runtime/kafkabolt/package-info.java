/**
 * Has an unmodified KafkaBolt write exactly once. Its records wait in managed state until a
 * checkpoint holds them, so a transaction that fails or times out loses nothing. Kafka's classes
 * are the topology's own, of any version from 0.11 on. The executor's thread enters it, and any
 * thread of the bolt's that sends.
 */
package dev.gale.runtime.kafkabolt;
