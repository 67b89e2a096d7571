/** Fetches workers' logs through Flink's REST API. Commands and web requests enter it. */
package dev.gale.flink.logs;
