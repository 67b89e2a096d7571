package dev.gale.bridge.client;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's config, in rising precedence.
 *
 * @param localCluster the settings that lead to the cluster on this machine, while it is up
 * @param isStormsOwn whether {@code stormYaml} is the one that Storm's client reads, which nobody
 *     has pointed Gale at
 * @param options each {@code -c key=value}
 */
public record ConfigSources(
    @Nullable Path localCluster,
    @Nullable Path stormYaml,
    boolean isStormsOwn,
    List<String> options,
    @Nullable Path override) {

  public ConfigSources(
      @Nullable Path localCluster,
      @Nullable Path stormYaml,
      List<String> options,
      @Nullable Path override) {
    this(localCluster, stormYaml, false, options, override);
  }
}
