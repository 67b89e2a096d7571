/** The registry that tests hand from a LocalCluster to a LocalDRPC. Any thread may use it. */
package org.apache.storm.metric;
