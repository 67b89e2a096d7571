package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.console.Console;
import dev.gale.plan.Plan;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;

/** The checks of a submit that need neither the topology's jar nor a cluster. */
public record DryRun(Map<String, Object> clusterConf, Hosting hosting) {
  public Plan admit(String id, String name, String jsonConf, StormTopology topology)
      throws InvalidTopologyException {
    Map<String, Object> stormsOwn = new HashMap<>(clusterConf);
    stormsOwn.keySet().removeIf(key -> key.startsWith("gale.")); // A Gale server adds these keys.
    ConfigAssembly layers = new ConfigAssembly(stormsOwn, Map.of());
    Plan plan =
        new Admission(layers, ZooKeeperChoice.CONFIGURED, Console.LOG::warn)
            .admit(id, name, jsonConf, topology);
    try {
      JvmSettings.check(hosting, plan)
          .forEach(warning -> Console.LOG.warn("{}: {}", name, warning));
      return plan;
    } catch (RefusedException e) {
      throw Admission.refusal("run", name, e);
    }
  }
}
