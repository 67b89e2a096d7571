/**
 * Runs one bolt in a Flink operator, inside a worker of its own. The operator runs on Flink's task
 * thread, and shares the input queue and the state store with the worker's executor threads.
 */
package dev.gale.datastream.bolt;
