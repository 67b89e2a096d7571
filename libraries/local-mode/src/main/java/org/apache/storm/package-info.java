/**
 * storm-server's {@code LocalCluster}, {@code LocalDRPC} and {@code Testing}, under the names that
 * users' code imports. The user's main or test thread calls them; DRPC spouts and bolts also call
 * {@code LocalDRPC}.
 */
package org.apache.storm;
