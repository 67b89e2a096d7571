/**
 * Runs a topology's Flink application on Kubernetes. Any of Nimbus's threads may call, as does the
 * timer that watches for its end. A tunnel has a thread of its own, and those of the API's client.
 */
package dev.gale.kubernetes;
