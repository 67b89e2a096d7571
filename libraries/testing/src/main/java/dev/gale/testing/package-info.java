/**
 * Gives {@code LocalCluster} an embedded Flink inside a user's test JVM. The thread that starts or
 * closes the cluster calls it.
 */
package dev.gale.testing;
