package dev.gale.web.dashboard;

import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.Plan;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import dev.gale.web.live.Activity;
import dev.gale.web.live.KafkaLag;
import dev.gale.web.live.Load;
import dev.gale.web.live.Monitor;
import dev.gale.web.live.Pulse;
import dev.gale.web.live.Reading;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.generated.TopologySummary;

/** The figures that the dashboard asks for every few seconds. */
record LiveViews(Monitor monitor, KafkaLag lag) {
  private static final Duration PATIENCE = Duration.ofSeconds(3);
  private static final int TREND_POINTS = 30;

  List<Fields> all(List<RunningTopology> topologies) {
    Map<String, List<KafkaLag.Spout>> lags = lag.gather(topologies, Duration.ZERO);
    Map<String, Pulse> pulses = monitor.gather(topologies, PATIENCE);
    return topologies.stream()
        .map(
            topology -> {
              Pulse pulse = pulses.get(topology.id());
              return (pulse == null ? new Fields().with("status", "UNKNOWN") : headline(pulse))
                  .with(identity(topology, lags));
            })
        .toList();
  }

  Fields one(RunningTopology topology) {
    Map<String, List<KafkaLag.Spout>> lags = lag.gather(List.of(topology), Duration.ZERO);
    Pulse pulse = monitor.await(topology);
    return headline(pulse)
        .with(identity(topology, lags))
        .with("isCheckpointed", topology.plan().state().isCheckpointed())
        .with("notice", Secrets.of(topology.plan().submission()).hideInNotice(pulse.summary()))
        .with(
            "components",
            pulse.components().entrySet().stream()
                .map(entry -> component(pulse, entry.getKey(), entry.getValue()))
                .toList())
        .with(
            "history",
            pulse.history().stream()
                .map(
                    p ->
                        List.of(
                            p.millis() / 1e3, p.emitted(), p.acked(), p.failed(), p.ackMillis()))
                .toList());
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
            spouts.stream().flatMap(s -> Stream.ofNullable(s.trouble())).findFirst().orElse(null));
  }

  private static Fields headline(Pulse pulse) {
    TopologySummary summary = pulse.summary();
    List<Pulse.Point> history = pulse.history();
    return figures(pulse.spouts())
        .with("status", summary.get_status())
        .with("owner", summary.get_owner())
        .with("uptime", summary.get_uptime_secs())
        .with("workers", summary.get_num_workers())
        .with("bottleneck", pulse.bottleneck().orElse(null))
        .with(
            "trend",
            history.stream()
                .skip(Math.max(0, history.size() - TREND_POINTS))
                .map(Pulse.Point::emitted)
                .toList());
  }

  private static Fields component(Pulse pulse, String id, Load load) {
    Fields inputs = new Fields();
    pulse.edges().stream()
        .filter(edge -> edge.to().equals(id))
        .forEach(
            edge ->
                inputs.with(
                    edge.from(),
                    load.perSecond(r -> r.executedFrom().getOrDefault(edge.from(), 0L))));
    return figures(load)
        .with("id", id)
        .with("isSpout", load.executors().get(0).executor().isSpout())
        .with("isHeldBack", pulse.isHeldBack(id))
        .with("holdsSendersBack", load.holdsSendersBack())
        .with("inputRates", inputs)
        .with("executors", load.executors().stream().map(LiveViews::executor).toList());
  }

  private static Fields executor(Activity activity) {
    return figures(new Load(List.of(activity)))
        .with("firstTask", activity.executor().firstTask())
        .with("lastTask", activity.executor().lastTask())
        .with("host", activity.now().host())
        .with("port", Plan.portOf(activity.executor().worker()));
  }

  private static Fields figures(Load load) {
    return new Fields()
        .with("emitRate", load.perSecond(Reading::emitted))
        .with("executeRate", load.perSecond(Reading::executed))
        .with("ackRate", load.perSecond(Reading::acked))
        .with("failRate", load.perSecond(Reading::failed))
        .with("emitted", load.total(Reading::emitted))
        .with("failed", load.total(Reading::failed))
        .with("ackMillis", load.ackMillis())
        .with("executeMillis", load.executeMillis())
        .with("busy", load.busy())
        .with("queueFill", load.queueFill());
  }
}
