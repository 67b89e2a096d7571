/**
 * The kinds of Flink that Gale deploys to, and the one inside this JVM. The launcher's threads
 * start and close them, and any of Nimbus's threads may call.
 */
package dev.gale.flink;
