package dev.gale.web.dashboard;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.Plan;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import dev.gale.web.live.ExecutorRates;
import dev.gale.web.live.ExecutorTotals;
import dev.gale.web.live.KafkaLag;
import dev.gale.web.live.Load;
import dev.gale.web.live.Monitor;
import dev.gale.web.live.TopologyMetrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;

/** The figures that the dashboard asks for every few seconds. */
record LiveViews(Monitor monitor, KafkaLag lag) {
  List<Fields> all(Predicate<Map<String, Object>> showsErrorsOf) {
    Monitor.Overview overview = monitor.all();
    String trouble = overview.trouble();
    if (trouble != null && overview.topologies().isEmpty()) {
      throw new ClusterException(trouble, null);
    }
    Map<String, List<KafkaLag.Spout>> lags =
        lag.gather(
            overview.topologies().stream().map(TopologyMetrics::topology).toList(), Duration.ZERO);
    return overview.topologies().stream()
        .map(
            metrics -> {
              Verdict verdict = metrics.verdict();
              boolean isShown =
                  verdict.health().isWell()
                      || showsErrorsOf.test(metrics.topology().submission().conf());
              return headline(metrics, isShown ? verdict : verdict.withoutCause())
                  .with("trouble", trouble)
                  .with(identity(metrics.topology(), lags));
            })
        .toList();
  }

  Fields one(String id) throws NotAliveException {
    TopologyMetrics metrics = monitor.one(id);
    RunningTopology topology = metrics.topology();
    Map<String, List<KafkaLag.Spout>> lags = lag.gather(List.of(topology), Duration.ZERO);
    return headline(metrics, metrics.verdict())
        .with(identity(topology, lags))
        .with("isCheckpointed", topology.plan().state().isCheckpointed())
        .with("notice", Secrets.of(topology.plan().submission()).hideInNotice(metrics.summary()))
        .with(
            "components",
            metrics.components().entrySet().stream()
                .map(entry -> component(metrics, entry.getKey(), entry.getValue()))
                .toList())
        .with("history", historyOf(metrics).rows());
  }

  private static Fields identity(RunningTopology topology, Map<String, List<KafkaLag.Spout>> lags) {
    List<KafkaLag.Spout> spouts = lags.getOrDefault(topology.id(), List.of());
    List<KafkaLag.Partition> partitions =
        spouts.stream().flatMap(spout -> spout.partitions().stream()).toList();
    return new Fields()
        .with("id", topology.id())
        .with("name", topology.name())
        .with(
            "lag",
            partitions.isEmpty()
                ? null
                : partitions.stream().mapToLong(KafkaLag.Partition::lag).sum())
        .with(
            "lagTrouble",
            spouts.stream().flatMap(s -> Stream.ofNullable(s.error())).findFirst().orElse(null));
  }

  private static Fields headline(TopologyMetrics metrics, Verdict verdict) {
    TopologySummary summary = metrics.summary();
    return figures(metrics, metrics.spouts())
        .with("emitted", metrics.spouts().total(ExecutorTotals::emitted))
        .with("status", summary.get_status())
        .with("health", verdict.toFields())
        .with("isStale", metrics.isStale())
        .with("ageMillis", metrics.ageMillis())
        .with("owner", summary.get_owner())
        .with("uptime", summary.get_uptime_secs())
        .with("workers", summary.get_num_workers())
        .with("bottleneck", metrics.bottleneck().orElse(null))
        .with("trend", historyOf(metrics).trend());
  }

  private static History historyOf(TopologyMetrics metrics) {
    return new History(metrics.history(), metrics.isStale() ? Math.max(0, metrics.ageMillis()) : 0);
  }

  private static Fields component(TopologyMetrics metrics, String id, Load load) {
    Plan plan = metrics.topology().plan();
    Fields inputs = new Fields();
    metrics.edges().stream()
        .filter(edge -> edge.to().equals(id))
        .forEach(
            edge ->
                inputs.with(
                    edge.from(),
                    load.perSecond(r -> r.executedFrom().getOrDefault(edge.from(), 0L))));
    boolean isSpout = load.executors().get(0).executor().isSpout();
    return figures(metrics, load)
        .with("id", id)
        .with("isSpout", isSpout)
        .with("leader", plan.chains().leaderOf(id).orElse(null))
        .with(
            "maxPending",
            isSpout ? ComponentConf.of(plan, id).get(Config.TOPOLOGY_MAX_SPOUT_PENDING) : null)
        .with("isHeldBack", metrics.isHeldBack(id))
        .with("holdsSendersBack", load.holdsSendersBack())
        .with("inputRates", ifReported(metrics, inputs))
        .with(
            "executors", load.executors().stream().map(rates -> executor(metrics, rates)).toList());
  }

  private static Fields executor(TopologyMetrics metrics, ExecutorRates rates) {
    return figures(metrics, new Load(List.of(rates)))
        .with("firstTask", rates.executor().firstTask())
        .with("lastTask", rates.executor().lastTask())
        .with("host", rates.now().host())
        .with("port", rates.now().port());
  }

  private static Fields figures(TopologyMetrics metrics, Load load) {
    return ifReported(
        metrics,
        new Fields()
            .with("emitRate", load.perSecond(ExecutorTotals::emitted))
            .with("executeRate", load.perSecond(ExecutorTotals::executed))
            .with("ackRate", load.perSecond(ExecutorTotals::acked))
            .with("failRate", load.failRate())
            .with("failed", load.total(ExecutorTotals::failed))
            .with("ackMillis", load.ackMillis())
            .with("executeMillis", load.executeMillis())
            .with("busy", load.busy())
            .with("queueFill", load.queueFill()));
  }

  /** "Failing 0/s" would look like good news. */
  private static Fields ifReported(TopologyMetrics metrics, Fields figures) {
    if (metrics.ageMillis() < 0) {
      figures.replaceAll((name, zero) -> null);
    }
    return figures;
  }
}
