package dev.gale.bridge.client;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's config, in rising precedence.
 *
 * @param localCluster the settings that lead to the cluster on this machine, while it is up
 * @param options each {@code -c key=value}
 */
public record ConfigSources(
    @Nullable Path localCluster,
    @Nullable Path stormYaml,
    List<String> options,
    @Nullable Path override) {}
