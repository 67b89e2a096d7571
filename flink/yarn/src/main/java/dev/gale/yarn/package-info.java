/**
 * Runs a topology's Flink application on YARN. Any of Nimbus's threads may call, as does the timer
 * that watches for its end.
 */
package dev.gale.yarn;
