package dev.gale.bridge.client;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A Nimbus of real Storm.
 *
 * @param port null for the config's
 * @param stormYaml what a client needs to log in there
 */
public record StormAddress(String host, @Nullable Integer port, @Nullable Path stormYaml) {}
