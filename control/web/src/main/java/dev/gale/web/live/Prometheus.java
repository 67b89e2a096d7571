package dev.gale.web.live;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Machine;
import dev.gale.control.Usage;
import dev.gale.nimbus.health.Footprint;
import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.health.Survey;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.web.http.Routes;
import io.javalin.http.Context;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.Labels;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The figures of the cluster and every topology, for Prometheus. */
public record Prometheus(Cluster cluster, HealthCheck health, KafkaLag lag) {
  /** Brokers get what is left of this. Prometheus allows 10 s by default. */
  private static final Duration KAFKA_UNTIL = Duration.ofSeconds(4);

  public void addTo(Routes routes) {
    routes.read("/metrics", "getClusterInfo", this::scrape);
  }

  private byte[] scrape(Context request) throws IOException {
    long start = System.nanoTime();
    Series series = new Series();
    Survey survey = health.survey(topology -> true, /* withFreshReports= */ true);
    addCluster(series, survey);
    Map<String, List<KafkaLag.Spout>> lags =
        lag.gather(
            survey.topologies().stream().map(TopologyHealth::topology).toList(),
            KAFKA_UNTIL.minusNanos(System.nanoTime() - start));
    for (TopologyHealth found : survey.topologies()) {
      new TopologySeries(series, found).add(lags.getOrDefault(found.topology().id(), List.of()));
    }
    request.contentType(PrometheusTextFormatWriter.CONTENT_TYPE);
    return series.toText();
  }

  /** What is not known is left out, so that no graph shows it as 0. */
  private void addCluster(Series series, Survey survey) {
    boolean answers = survey.trouble() == null;
    if (answers) {
      long resident = Footprint.of(survey.topologies()).sum(Usage::residentBytes);
      series.add(Metric.CLUSTER_WORKERS_MEMORY_BYTES, Labels.EMPTY, resident);
    }
    try {
      if (answers && cluster.hosting() != Hosting.DEDICATED) {
        addMachines(series, health.machines());
      }
    } catch (ClusterException away) {
      answers = false;
    }
    series.add(Metric.CLUSTER_LEADER, Labels.EMPTY, answers);
  }

  private static void addMachines(Series series, List<Machine> all) {
    List<Machine> hosts = Machine.onePerHost(all);
    Labels none = Labels.EMPTY;
    series.add(Metric.CLUSTER_MACHINES, none, hosts.size());
    series.add(Metric.CLUSTER_TASK_MANAGERS, none, all.size());
    series.add(Metric.CLUSTER_SLOTS, none, all.stream().mapToInt(Machine::slots).sum());
    series.add(Metric.CLUSTER_SLOTS_FREE, none, all.stream().mapToInt(Machine::freeSlots).sum());
    series.add(Metric.CLUSTER_CORES, none, hosts.stream().mapToInt(Machine::cores).sum());
    series.add(
        Metric.CLUSTER_MEMORY_BYTES, none, hosts.stream().mapToLong(Machine::memoryBytes).sum());
  }
}
