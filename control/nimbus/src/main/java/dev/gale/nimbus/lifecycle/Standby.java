package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.Control;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.Plan;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Starts a topology's next job while its present one runs, so that the pause between them holds no
 * start of a job or a JVM. That job is unconfirmed, and opens no spout or bolt. To every other
 * process it is a stray, which is cancelled if this one loses the lease.
 */
record Standby(Launcher launcher, BlobUse blobUse) {
  /** With these a JVM may listen on a port that its predecessor has. */
  private static final Pattern LISTENERS = Pattern.compile("agent|jmxremote|Xrunjdwp");

  /** Null if it must not or cannot start yet. The caller holds the lease. */
  @Nullable Job start(Rebalance rebalance) {
    Plan next = RunningTopology.planOf(rebalance.next());
    if (!suits(next)) {
      return null;
    }
    Control control =
        rebalance
            .control()
            .withActive(false)
            .withNotice(null)
            .withHandover(Control.Handover.STANDBY)
            .withBlobVersions(blobUse.versionsFor(rebalance.next()));
    try (LocalJars jars = launcher.fetch(rebalance.id())) {
      return launcher.redeploy(next, rebalance.nextOptions(), control, jars, null);
    } catch (ClusterException e) {
      LoggerFactory.getLogger(Standby.class)
          .info("The next job of {} cannot start beside the present one", rebalance.name(), e);
      return null;
    }
  }

  /**
   * State is known only once the old job has stopped, and hooks and reporters start with a worker.
   */
  private boolean suits(Plan next) {
    Hosting hosting = launcher.cluster().hosting();
    Map<String, Object> conf = next.submission().conf();
    return (hosting == Hosting.LOCAL_CLUSTER || hosting == Hosting.SESSION)
        && !next.state().isCheckpointed()
        && next.submission().topology().get_worker_hooks_size() == 0
        && conf.get(Config.TOPOLOGY_METRICS_REPORTERS) == null
        && conf.entrySet().stream()
            .filter(
                setting ->
                    setting.getKey().matches("(topology\\.)?worker\\..*childopts")
                        || setting.getKey().equals(Config.TOPOLOGY_ENVIRONMENT))
            .noneMatch(setting -> LISTENERS.matcher(String.valueOf(setting.getValue())).find());
  }
}
