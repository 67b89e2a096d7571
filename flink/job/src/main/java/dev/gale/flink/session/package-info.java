/**
 * Deploys topologies to a Flink session cluster through its REST API. Any of Nimbus's threads may
 * call, and a shutdown hook takes back a submission that is half done.
 */
package dev.gale.flink.session;
