package dev.gale.nimbus;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Control;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.views.LogConfigs;
import dev.gale.nimbus.views.PageViews;
import dev.gale.nimbus.views.TopologyViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.jspecify.annotations.Nullable;

/** The Nimbus calls that describe topologies. None of them changes anything. */
public interface ReadCalls extends Nimbus.Iface {

  Topologies topologies();

  @Override
  NimbusSummary getLeader();

  /** Gale has no supervisors, so none is listed. */
  @Override
  default ClusterSummary getClusterInfo() {
    return new ClusterSummary(List.of(), getTopologySummaries(), List.of(getLeader()));
  }

  @Override
  default List<TopologySummary> getTopologySummaries() {
    return new ArrayList<>(topologies().all().stream().map(TopologyViews::summary).toList());
  }

  @Override
  default TopologySummary getTopologySummary(String id) throws NotAliveException {
    return TopologyViews.summary(topologies().byId(id));
  }

  @Override
  default TopologySummary getTopologySummaryByName(String name) throws NotAliveException {
    return TopologyViews.summary(topologies().byName(name));
  }

  @Override
  default TopologyInfo getTopologyInfo(String id) throws NotAliveException {
    return TopologyViews.info(topologies().byId(id), NumErrorsChoice.ALL);
  }

  @Override
  default TopologyInfo getTopologyInfoByName(String name) throws NotAliveException {
    return TopologyViews.info(topologies().byName(name), NumErrorsChoice.ALL);
  }

  @Override
  default TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(topologies().byId(id), options.get_num_err_choice());
  }

  @Override
  default TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws NotAliveException {
    return TopologyViews.info(topologies().byName(name), options.get_num_err_choice());
  }

  @Override
  default StormTopology getTopology(String id) throws NotAliveException {
    return topologies().byId(id).plan().systemTopology().deepCopy();
  }

  @Override
  default StormTopology getUserTopology(String id) throws NotAliveException {
    return topologies().byId(id).submission().topology().deepCopy();
  }

  @Override
  default TopologyPageInfo getTopologyPageInfo(
      String id, @Nullable String window, boolean withSystem) throws NotAliveException {
    return new PageViews(topologies().byId(id), withSystem).topology(window);
  }

  @Override
  default ComponentPageInfo getComponentPageInfo(
      String id, String component, @Nullable String window, boolean withSystem)
      throws NotAliveException {
    return new PageViews(topologies().byId(id), withSystem).component(component, window);
  }

  @Override
  default LogConfig getLogConfig(String id) {
    try {
      RunningTopology topology = topologies().byId(id);
      Control control =
          topology
              .control()
              .orElseGet(() -> Control.fromBytes(Topologies.jobOf(topology).control()));
      return LogConfigs.describe(control.logLevels(), System.currentTimeMillis());
    } catch (NotAliveException e) {
      throw new RefusedException(e.get_msg(), e);
    }
  }

  /** The config that decides who may do what with a topology. Empty if there is no such one. */
  default Optional<Map<String, Object>> confByName(String name) {
    return topologies().findByName(name).map(topology -> topology.submission().conf());
  }

  /** See {@link #confByName}. */
  default Optional<Map<String, Object>> confById(String id) {
    return topologies().findById(id).map(topology -> topology.submission().conf());
  }

  /** Whether the path is among the cluster's checkpoints and savepoints. */
  default boolean keepsStateAt(String path) {
    return topologies().cluster().savedStates().holds(path);
  }
}
