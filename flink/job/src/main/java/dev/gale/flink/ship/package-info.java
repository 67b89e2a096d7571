/**
 * Packs the job jar and the JVM flags that go to a cluster. The thread that deploys writes them,
 * and the job's main and its tasks read the jar.
 */
package dev.gale.flink.ship;
