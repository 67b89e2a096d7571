/** The type that {@code LocalCluster.getNimbus} has on Storm. Any thread may call it. */
package org.apache.storm.daemon.nimbus;
