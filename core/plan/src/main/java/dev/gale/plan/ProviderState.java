package dev.gale.plan;

import dev.gale.bridge.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.daemon.Acker;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.utils.Utils;

/** State that one of Storm's providers keeps, which it files under each bolt's task ids. */
public final class ProviderState {
  private static final String IN_MEMORY = InMemoryKeyValueStateProvider.class.getName();

  private ProviderState() {}

  /** Refuses an upgrade after which a bolt would find no state, or another task's. */
  public static void requireSameTasks(Plan before, Plan next) {
    for (String bolt : before.submission().topology().get_bolts().keySet()) {
      String provider = providerOf(before, bolt);
      if (!provider.equals(IN_MEMORY)
          && provider.equals(providerOf(next, bolt))
          && !tasksOf(before, bolt).equals(tasksOf(next, bolt))) {
        throw new RefusedException(
            "The state of '%s' is filed under task ids, which would change from %s to %s. Keep its number of tasks and those of the components that sort before it, with %s at %d. To change them anyway, kill it and submit it again."
                .formatted(
                    bolt,
                    tasksOf(before, bolt),
                    tasksOf(next, bolt),
                    Config.TOPOLOGY_ACKER_EXECUTORS,
                    tasksOf(before, Acker.ACKER_COMPONENT_ID).size()));
      }
    }
  }

  /** A bolt that is absent, stateless or managed has nothing in a provider either. */
  private static String providerOf(Plan plan, String id) {
    Bolt bolt = plan.submission().topology().get_bolts().get(id);
    if (bolt == null
        || !SerializedClasses.outermostIn(StatePlan.serializedFormOf(bolt))
            .equals(StatefulBoltExecutor.class.getName())) {
      return IN_MEMORY;
    }
    Map<String, Object> conf =
        Utils.merge(plan.submission().conf(), StormCommon.componentConf(bolt));
    return Objects.toString(conf.get(Config.TOPOLOGY_STATE_PROVIDER), IN_MEMORY);
  }

  private static List<Integer> tasksOf(Plan plan, String component) {
    return plan.taskToComponent().entrySet().stream()
        .filter(task -> task.getValue().equals(component))
        .map(Map.Entry::getKey)
        .toList();
  }
}
