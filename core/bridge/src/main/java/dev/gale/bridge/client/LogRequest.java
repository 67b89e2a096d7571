package dev.gale.bridge.client;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.bridge.logs.LogSource;
import org.jspecify.annotations.Nullable;

/**
 * What {@code gale logs} is asked for.
 *
 * @param cluster null if there is none
 * @param files the logs of that cluster, or of the last one on this machine
 * @param embeddedRuns where to look besides, unless the cluster is elsewhere
 * @param tail null for every entry
 */
public record LogRequest(
    String nameOrId,
    @Nullable Cluster cluster,
    LogSource files,
    @Nullable LogFolder embeddedRuns,
    LogQuery query,
    @Nullable Integer tail,
    boolean follows) {}
