package dev.gale.nimbus;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.control.Control;
import dev.gale.plan.Plan;
import dev.gale.store.Claims;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.storm.generated.ComponentAggregateStats;
import org.apache.storm.generated.ComponentType;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;

/**
 * A topology as it was found just now, for reading only. Each Nimbus call lists the cluster anew,
 * which a page about hundreds of topologies cannot afford.
 */
public final class Sighting {
  private final RunningTopology topology;

  private Sighting(RunningTopology topology) {
    this.topology = topology;
  }

  public static List<Sighting> allOn(Cluster cluster) {
    return topologiesOn(cluster).all().stream().map(Sighting::new).toList();
  }

  public static Sighting on(Cluster cluster, String id) throws NotAliveException {
    return new Sighting(topologiesOn(cluster).byId(id));
  }

  private static Topologies topologiesOn(Cluster cluster) {
    return new Topologies(cluster, new Claims(cluster::storage));
  }

  public String id() {
    return topology.id();
  }

  public String name() {
    return topology.name();
  }

  public Plan plan() {
    return topology.plan();
  }

  /** Empty in the middle of a rebalance. */
  public Optional<Job> job() {
    return topology.job();
  }

  /** Empty if the job does not answer. */
  public Optional<Control> control() {
    return topology.control();
  }

  /** A job that is on its way out gives nothing. */
  public <T> List<T> ask(Function<Job, List<T>> question) {
    return TopologyViews.ask(topology, question);
  }

  public TopologySummary summary() {
    return TopologyViews.summary(topology);
  }

  /** For each of Storm's time windows, the figures of the user's spouts and bolts. */
  public Map<String, Map<String, ComponentAggregateStats>> components(String... windows) {
    PageViews views = new PageViews(topology, /* withSystem= */ false);
    Map<String, Map<String, ComponentAggregateStats>> byWindow = new TreeMap<>();
    for (String window : windows) {
      var components = new TreeMap<>(views.componentsOf(ComponentType.SPOUT, window));
      components.putAll(views.componentsOf(ComponentType.BOLT, window));
      byWindow.put(window, components);
    }
    return byWindow;
  }
}
