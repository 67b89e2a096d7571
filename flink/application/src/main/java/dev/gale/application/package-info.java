/**
 * Runs each topology as a Flink application of its own, on any scheduler of containers. Any of
 * Nimbus's threads may call, and a timer watches for each application's end.
 */
package dev.gale.application;
