package dev.gale.process.protocol;

import dev.gale.bridge.Deployment;
import java.io.Serializable;

/**
 * What a new JVM needs to become a worker.
 *
 * @param deployment with the class path as it is on this machine
 * @param hasStorage whether the TaskManager can reach the cluster's storage
 */
public record Start(Deployment deployment, int index, int port, boolean hasStorage)
    implements Serializable {}
