package dev.gale.plan;

import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.topology.CheckpointTupleForwarder;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.trident.topology.TridentBoltExecutor;

/**
 * Finds the components whose number of tasks must stay while a topology lives, or stored state
 * would be lost. Tasks are numbered in the order of their components' names, so a task more for one
 * component gives other ids to those of all that sort after it.
 */
public final class FixedTasks {
  private final Plan plan;

  /** The components whose task ids are a part of stored state. */
  private final NavigableSet<String> storedById = new TreeSet<>();

  public FixedTasks(Plan plan) {
    this.plan = plan;
    StormTopology topology = plan.submission().topology();
    boolean hasProvider =
        plan.state().managed().isEmpty()
            && topology.get_spouts().containsKey(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
    if (hasProvider) {
      storedById.add(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
    }
    topology
        .get_bolts()
        .forEach(
            (id, bolt) -> {
              if (isTridents(bolt) || (hasProvider && !onlyForwardsCheckpoints(bolt))) {
                storedById.add(id);
              }
              // A stored window knows its tuples' senders by their task ids.
              if (isStateful(bolt) && StateLayout.isWindowed(bolt)) {
                bolt.get_common()
                    .get_inputs()
                    .keySet()
                    .forEach(input -> storedById.add(input.get_componentId()));
              }
            });
  }

  /** Why the component must keep its number of tasks, if so. */
  public Optional<String> reasonFor(String component) {
    Bolt bolt = plan.submission().topology().get_bolts().get(component);
    if (bolt != null && isTridents(bolt)) {
      return Optional.of("only Trident's parallelismHint can add them safely");
    }
    if (bolt != null && isStateful(bolt)) {
      return Optional.of("its state is divided among its tasks, and would be misrouted");
    }
    return Optional.ofNullable(storedById.ceiling(component))
        .map("stored state depends on the task ids of '%s', which would change"::formatted);
  }

  private static boolean isStateful(Bolt bolt) {
    return isWrappedIn(StatefulBoltExecutor.class, bolt);
  }

  private static boolean onlyForwardsCheckpoints(Bolt bolt) {
    return isWrappedIn(CheckpointTupleForwarder.class, bolt);
  }

  private static boolean isTridents(Bolt bolt) {
    return isWrappedIn(TridentBoltExecutor.class, bolt);
  }

  private static boolean isWrappedIn(Class<?> wrapper, Bolt bolt) {
    return SerializedClasses.outermostIn(StatePlan.serializedFormOf(bolt))
        .equals(wrapper.getName());
  }
}
