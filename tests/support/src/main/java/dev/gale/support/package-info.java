/**
 * What the connector tests and the fault suite share: the places of built jars and logs, and a
 * Kafka broker. Tests call it from their own threads.
 */
package dev.gale.support;
