package dev.gale.nimbus.health;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The health of some topologies.
 *
 * @param trouble why the cluster could not list them. They are then those that it listed last.
 */
public record Survey(List<TopologyHealth> topologies, @Nullable String trouble) {}
